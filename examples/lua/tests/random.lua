-- Seeded random nests of run(), coroutines, errors and collections. Each function is told which
-- scope it must be in, and checks that after every step.
local names = setmetatable({}, { __mode = "k" })
local THROWN = {}
local scopes, coroutines, budget = {}, {}, 0

local function new_scope()
    local scope = Scope.new()
    names[scope] = scope:run(language, tostring(math.random(1 << 30)))
    return scope
end

local function verify(expected)
    if Scope.current() ~= expected or language() ~= names[expected] then
        print(debug.traceback("in the wrong scope"))
        os.exit(false)
    end
end

local function work(expected, depth)
    local _ <close> = setmetatable({}, { __close = function() verify(expected) end })
    while budget > 0 and depth < 8 and math.random(6) > 1 do
        budget = budget - 1
        local choice, index = math.random(10), math.random(5)
        local scope, co = scopes[index], coroutines[index]
        if choice == 1 then
            scope:run(work, scope, depth + 1)
        elseif choice == 2 then
            local ok, thrown = pcall(scope:bind(work), scope, depth + 1)
            assert(ok or thrown == THROWN, thrown)
        elseif choice == 3 then
            coroutines[index] = coroutine.create(function() work(expected, 0) end)
        elseif choice <= 5 and co and coroutine.status(co) == "suspended" then
            local ok, thrown = coroutine.resume(co)
            assert(ok or thrown == THROWN, thrown)
        elseif choice == 6 and coroutine.isyieldable() then
            coroutine.yield()
        elseif choice == 7 and math.random(4) == 1 then
            error(THROWN)
        elseif choice == 8 and co and not ({ running = 1, normal = 1 })[coroutine.status(co)] then
            coroutine.close(co)
        elseif choice == 9 then
            scopes[index] = new_scope()
        elseif choice == 10 then
            collectgarbage("step")
        end
        verify(expected)
    end
end

names[Scope.root()] = ""
for seed = 1, 40 do
    math.randomseed(seed)
    collectgarbage(seed % 2 == 0 and "incremental" or "generational")
    for index = 1, 5 do
        scopes[index], coroutines[index] = new_scope(), nil
    end
    budget = 3000
    while budget > 0 do
        local ok, thrown = pcall(work, Scope.root(), 0)
        assert(ok or thrown == THROWN, thrown)
    end
end
