-- Closing the interpreter from deep inside scopes and coroutines still unwinds and frees them.
local outer = Scope.new()

local function fail_unless(condition)
    if not condition then
        os.exit(false)
    end
end

Last = setmetatable({}, {
    __gc = function() fail_unless(Scope.new():run(next_id) == 1) end,
})
outer:run(function()
    local _ <close> = setmetatable({}, {
        __close = function() fail_unless(Scope.current() == outer) end,
    })
    Scope.new():run(function()
        coroutine.wrap(function() Scope.new():run(os.exit, true, true) end)()
    end)
end)
error("still running")
