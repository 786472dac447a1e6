local root, current = Scope.root(), Scope.current
local a, b = Scope.new(), Scope.new()
local seen

local function witness()
    return setmetatable({}, { __close = function() seen[#seen + 1] = current() end })
end

local function nest(innermost)
    local _ <close> = witness()
    b:run(function()
        local _ <close> = witness()
        innermost()
    end)
end

local function expect_unwound(action)
    seen = {}
    action()
    assert(#seen == 2 and seen[1] == b and seen[2] == a and current() == root)
end

-- One longjmp passes several frames. The handler runs where the error was raised.
expect_unwound(function()
    assert(select(2, xpcall(a.run, current, a, nest, error)) == b)
end)

-- A coroutine that fails, or is closed, unwinds in its own scopes.
expect_unwound(function()
    assert(not pcall(a:run(coroutine.wrap, nest), error))
end)
for _, innermost in ipairs({ error, coroutine.yield }) do
    expect_unwound(function()
        local co = a:run(coroutine.create, nest)
        coroutine.resume(co, innermost)
        assert(current() == root)
        coroutine.close(co)
    end)
end

-- The error value and the globals come through.
local thrown = {}
language("root")
assert(select(2, pcall(a.run, a, function()
    language("a")
    error(thrown)
end)) == thrown)
assert(language() == "root" and a:run(language) == "a")

-- An error after a yield is caught inside the coroutine.
local step = a:run(coroutine.wrap, function()
    assert(not pcall(b.run, b, function()
        coroutine.yield()
        error("late")
    end))
    return current()
end)
step()
assert(step() == a)

-- Running out of C stack, Lua stack or nested coroutines.
local function dive() return Scope.new():run(dive) end
local function recurse() return 1 + recurse() end
local function spawn() return Scope.new():run(coroutine.wrap, spawn)() end
for _, overflow in ipairs({ dive, recurse, spawn }) do
    a:run(function()
        assert(not pcall(b.run, b, overflow))
        assert(current() == a)
    end)
end
assert(current() == root)
