local current = Scope.current
local alive = setmetatable({}, { __mode = "k" })

local function tracked()
    local scope = Scope.new()
    alive[scope] = { scope } -- a cycle through the key
    scope:run(next_id)
    return scope
end

local function count()
    for _ = 1, 4 do
        collectgarbage()
    end
    local total = 0
    for _ in pairs(alive) do
        total = total + 1
    end
    return total
end

local function suspended_inside_run()
    local step = tracked():run(coroutine.wrap, function()
        return tracked():run(function()
            coroutine.yield()
            return current()
        end)
    end)
    step()
    return step
end

local function on_collection(finalizer)
    setmetatable({}, { __gc = finalizer })
end

for _, mode in ipairs({ "incremental", "generational" }) do
    collectgarbage(mode)

    -- A coroutine, a frame and a bound function each keep a scope, and nothing else does.
    local holders = { suspended_inside_run(), tracked():bind(current) }
    assert(count() == 3)
    assert(alive[holders[1]()] and alive[holders[2]()])
    holders = nil
    assert(count() == 0)

    -- Coroutines that are dropped, or die, inside run().
    for _ = 1, 20000 do
        suspended_inside_run()
        local scope = tracked()
        coroutine.resume(coroutine.create(scope.run), scope, error)
    end
    assert(count() == 0)

    -- A finalizer runs in the scope that collects, and can use a scope that dies with it.
    local seen = {}
    collectgarbage("stop")
    do
        local scope, step = tracked(), suspended_inside_run()
        on_collection(function()
            seen.collector, seen.own = current(), scope:run(current) == scope
            seen.inner = alive[step()] ~= nil
        end)
    end
    local collector = Scope.new()
    collector:run(collectgarbage)
    assert(seen.collector == collector and seen.own and seen.inner)

    -- What a finalizer brings back after its own finalization is refused, never misplaced.
    do
        local scope, step = tracked(), suspended_inside_run()
        on_collection(function() seen = { scope = scope, step = step } end)
    end
    collectgarbage()
    assert(select(2, pcall(seen.scope.run, seen.scope, print)):find("destroyed"))
    assert(select(2, pcall(seen.step)):find("collected"))

    -- Unless it is entered by then.
    do
        local scope = tracked()
        on_collection(function()
            seen = coroutine.wrap(scope.run)
            seen(scope, function()
                coroutine.yield()
                return next_id()
            end)
        end)
    end
    collectgarbage("restart")
    assert(count() == 1 and seen() == 2)
    seen = nil
    assert(count() == 0)
end
