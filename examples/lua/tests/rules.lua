local root, current = Scope.root(), Scope.current
local a, b = Scope.new(), Scope.new()

-- run() nests, and passes arguments and results.
assert(current() == root and a ~= b)
a:run(function()
    assert(b:run(current) == b and a:run(current) == a and root:run(current) == root)
    assert(current() == a)
end)
assert(select("#", a:run(function(...) return ... end, nil, 2, nil)) == 3)
assert(current() == root)

-- Functions run in their caller's scope, unless bound. The last binding wins.
assert(b:run(a:run(function() return function() return current() end end)) == b)
assert(b:run(a:bind(current)) == a)
assert(a:bind(b:bind(current))() == a)
assert(a:bind(math.max)(1, 3, 2) == 3)

-- A coroutine belongs to the scope that created it, whoever starts or resumes it.
local function report()
    while true do
        coroutine.yield(current())
    end
end
local created, wrapped = a:run(coroutine.create, report), a:run(coroutine.wrap, report)
assert(select(2, b:run(coroutine.resume, created)) == a)
assert(select(2, coroutine.resume(created)) == a)
assert(b:run(wrapped) == a and wrapped() == a)
assert(b:run(coroutine.wrap(report)) == root)
assert(a:run(coroutine.wrap, function() return coroutine.wrap(report)() end)() == a)

-- A run() or a bound call inside a coroutine lasts across yields, and only there.
local step = a:run(coroutine.wrap, function()
    assert(b:bind(function()
        coroutine.yield()
        assert(current() == b)
        return coroutine.yield()
    end)() == "sent")
    return current()
end)
step()
assert(current() == root)
a:run(step)
assert(step("sent") == a)

-- State is the scope's, starts empty, and is shared by its coroutines.
language("root")
a:run(function()
    assert(language() == "" and next_id() == 1)
    language("a")
    assert(coroutine.wrap(language)() == "a" and coroutine.wrap(next_id)() == 2)
    assert(Scope.new():run(language) == "" and Scope.new():run(next_id) == 1)
end)
assert(language() == "root" and a:run(language) == "a")

-- Misuse gets Lua's usual errors.
assert(not pcall(a.run, {}, print) and not pcall(a.run, a) and not pcall(a.bind, a, 1))
assert(not pcall(coroutine.create, 1) and not pcall(coroutine.resume, 1))
assert(not pcall(language, ("x"):rep(16)))
assert(not coroutine.resume(coroutine.running()))
a:run(coroutine.wrap, function()
    assert(not b:run(coroutine.resume, (coroutine.running())))
    assert(not pcall(coroutine.close, (coroutine.running())))
    assert(current() == a)
end)()
