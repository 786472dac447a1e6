/* A coroutine is a member of the scope that created it. Every way into one goes through Lua's own
 * function, with the member resumed around the call. */
#include "host.h"

#define MEMBER_TYPE "Scope member"
#define MEMBERS "Scope members"

/* Makes the thread on top of the stack a member of the current scope. */
static void join(lua_State *lua)
{
    luaL_checktype(lua, -1, LUA_TTHREAD);
    int thread = lua_gettop(lua);
    coroutine_t *coroutine = lua_newuserdatauv(lua, sizeof(*coroutine), 2);
    coroutine->innermost = NULL;
    scope_member_join(&coroutine->member, scope_current(&runtime));
    luaL_setmetatable(lua, MEMBER_TYPE);
    COROUTINE_OF(lua_tothread(lua, thread)) = coroutine;

    /* The thread and its record keep each other alive, and the record keeps the scope. */
    push_scope(lua, scope_current(&runtime));
    lua_setiuservalue(lua, -2, 1);
    lua_pushvalue(lua, thread);
    lua_setiuservalue(lua, -2, 2);
    lua_getfield(lua, LUA_REGISTRYINDEX, MEMBERS);
    lua_pushvalue(lua, thread);
    lua_pushvalue(lua, thread + 1);
    lua_rawset(lua, -3);
    lua_settop(lua, thread);
}

bool drop_coroutine(coroutine_t *coroutine)
{
    while (coroutine->innermost &&
           scope_member_leave_frame(&coroutine->member, &coroutine->innermost->frame) == SCOPE_OK) {
        coroutine->innermost = coroutine->innermost->outer;
    }
    return scope_member_leave(&coroutine->member) == SCOPE_OK;
}

static int collect_member(lua_State *lua)
{
    if (!drop_coroutine(lua_touserdata(lua, 1))) {
        collect_later(lua);
    }
    return 0;
}

/* Calls the original function, which is upvalue 1, with all of the arguments. */
static int call_original(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    return lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
}

static int call_as_member(lua_State *lua, lua_State *thread)
{
    scope_member_t *member = COROUTINE_OF(thread) ? &COROUTINE_OF(thread)->member : NULL;
    if (member && !scope_member_scope(member)) {
        return luaL_error(lua, "cannot run a coroutine that has been collected");
    }
    /* One that is already running cannot be resumed here, and Lua will refuse it too. */
    bool is_resumed = member && scope_resume(&runtime, member) == SCOPE_OK;
    int result = call_original(lua);
    if (is_resumed) {
        check(lua, scope_suspend(&runtime, member));
    }
    return result == LUA_OK ? lua_gettop(lua) : lua_error(lua);
}

static int resume_or_close(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTHREAD);
    return call_as_member(lua, lua_tothread(lua, 1));
}

static int call_wrapped(lua_State *lua)
{
    return call_as_member(lua, lua_tothread(lua, lua_upvalueindex(2)));
}

static int create_or_wrap(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    if (call_original(lua) != LUA_OK) {
        return lua_error(lua);
    }
    if (lua_isthread(lua, 1)) {
        join(lua);
    } else {
        lua_getupvalue(lua, 1, 1); /* where coroutine.wrap() keeps its thread */
        join(lua);
        lua_pushcclosure(lua, call_wrapped, 2);
    }
    return 1;
}

void open_coroutines(lua_State *lua)
{
    static const luaL_Reg wrappers[] = {{"create", create_or_wrap},
                                        {"wrap", create_or_wrap},
                                        {"resume", resume_or_close},
                                        {"close", resume_or_close}};
    add_weak_table(lua, MEMBERS, "k");
    luaL_newmetatable(lua, MEMBER_TYPE);
    lua_pushcfunction(lua, collect_member);
    lua_setfield(lua, -2, "__gc");

    lua_getglobal(lua, "coroutine");
    for (size_t i = 0; i < sizeof(wrappers) / sizeof(wrappers[0]); i++) {
        lua_getfield(lua, -1, wrappers[i].name);
        lua_pushcclosure(lua, wrappers[i].func, 1);
        lua_setfield(lua, -2, wrappers[i].name);
    }
    lua_pop(lua, 2);
}
