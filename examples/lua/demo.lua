-- Two requests overlap. Each keeps its own language, counter and user.
local users = setmetatable({}, { __mode = "k" })

local function handle(user, wanted)
    users[Scope.current()] = user
    language(wanted)
    for _ = 1, 2 do
        coroutine.yield()
        print(users[Scope.current()], language(), next_id())
    end
end

local ada = Scope.new():run(coroutine.wrap, handle)
local bo = Scope.new():run(coroutine.wrap, handle)
ada("ada", "en")
bo("bo", "nb")
for _ = 1, 2 do
    ada()
    bo()
end
