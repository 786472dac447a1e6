/* Scope objects, and running code in them. */
#include "host.h"

#define SCOPE_TYPE "Scope"
#define FRAME_TYPE "Scope frame"
#define ROOT "Scope root"
#define BY_ADDRESS "Scope by address"
#define ADDRESSES "Scope addresses"

/* A scope's userdata is the scope_t itself. The root's is empty. */
static scope_t *check_scope(lua_State *lua, int index)
{
    scope_t *scope = luaL_checkudata(lua, index, SCOPE_TYPE);
    return lua_rawlen(lua, index) ? scope : scope_root(&runtime);
}

/* Lets push_scope() find the object on top of the stack. */
static void index_scope(lua_State *lua, scope_t *scope)
{
    luaL_setmetatable(lua, SCOPE_TYPE);
    lua_getfield(lua, LUA_REGISTRYINDEX, BY_ADDRESS);
    lua_pushvalue(lua, -2);
    lua_rawsetp(lua, -2, scope);
    lua_getfield(lua, LUA_REGISTRYINDEX, ADDRESSES);
    lua_pushvalue(lua, -3);
    lua_pushlightuserdata(lua, scope);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
}

void push_scope(lua_State *lua, scope_t *scope)
{
    int result = lua_gettop(lua) + 1;
    lua_getfield(lua, LUA_REGISTRYINDEX, BY_ADDRESS);
    if (lua_rawgetp(lua, -1, scope) == LUA_TNIL) {
        /* A finalizer is using it. Lua clears weak values before finalizers, weak keys after. */
        lua_getfield(lua, LUA_REGISTRYINDEX, ADDRESSES);
        lua_pushnil(lua);
        while (lua_next(lua, -2) && lua_touserdata(lua, -1) != scope) {
            lua_pop(lua, 1);
        }
        lua_pop(lua, 1);
    }
    lua_copy(lua, -1, result);
    lua_settop(lua, result);
}

static int new_scope(lua_State *lua)
{
    scope_t *scope = lua_newuserdatauv(lua, sizeof(*scope), 0);
    check(lua, scope_init(&runtime, scope));
    index_scope(lua, scope);
    return 1;
}

static int collect_scope(lua_State *lua)
{
    scope_t *scope = check_scope(lua, 1);
    if (scope == scope_root(&runtime)) {
        /* The oldest object, so the last that lua_close() finalizes, with no memory freed yet. */
        check(lua, scope_runtime_abandon(&runtime));
        check(lua, scope_runtime_destroy(&runtime));
    } else if (scope_destroy(scope) == SCOPE_ERROR_IN_USE) {
        collect_later(lua);
    }
    return 0;
}

static int current_scope(lua_State *lua)
{
    push_scope(lua, scope_current(&runtime));
    return 1;
}

static int root_scope(lua_State *lua)
{
    push_scope(lua, scope_root(&runtime));
    return 1;
}

/* Lua calls this when run() returns, and when an error has longjmped out of it. */
static int close_frame(lua_State *lua)
{
    frame_t *frame = lua_touserdata(lua, 1);
    /* Whatever the jump skipped is still on top of this frame. */
    check(lua, scope_unwind(&runtime, frame->inside));
    check(lua, scope_leave(&runtime, &frame->frame));
    if (frame->coroutine) {
        frame->coroutine->innermost = frame->outer;
        frame->coroutine = NULL;
    }
    return 0;
}

/* An open frame is garbage only with its coroutine. Being newer than the scope that it entered, it
 * is finalized first, in time to let go of it. */
static int collect_frame(lua_State *lua)
{
    const frame_t *frame = lua_touserdata(lua, 1);
    if (frame->coroutine && frame->coroutine->innermost == frame) {
        drop_coroutine(frame->coroutine);
    }
    return 0;
}

static int finish_run(lua_State *lua, int status, lua_KContext context)
{
    (void)status;
    (void)context;
    return lua_gettop(lua) - 1;
}

/* scope:run(function, ...) */
static int run(lua_State *lua)
{
    scope_t *scope = check_scope(lua, 1);
    luaL_checkany(lua, 2);
    frame_t *frame = lua_newuserdatauv(lua, sizeof(*frame), 2);
    *frame = (frame_t){0};
    luaL_setmetatable(lua, FRAME_TYPE);
    /* The frame keeps its scope alive, and through the thread its coroutine_t. */
    lua_pushvalue(lua, 1);
    lua_setiuservalue(lua, -2, 1);
    lua_pushthread(lua);
    lua_setiuservalue(lua, -2, 2);
    lua_replace(lua, 1);

    check(lua, scope_enter(&runtime, scope, &frame->frame));
    frame->inside = scope_mark(&runtime);
    frame->coroutine = COROUTINE_OF(lua);
    if (frame->coroutine) {
        frame->outer = frame->coroutine->innermost;
        frame->coroutine->innermost = frame;
    }
    lua_toclose(lua, 1);
    lua_callk(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0, finish_run);
    return finish_run(lua, LUA_OK, 0);
}

static int call_bound(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_rotate(lua, 1, 2);
    return run(lua);
}

/* scope:bind(function). An earlier binding is replaced. */
static int bind(lua_State *lua)
{
    check_scope(lua, 1);
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    if (lua_tocfunction(lua, 2) == call_bound) {
        lua_getupvalue(lua, 2, 2);
        lua_replace(lua, 2);
    }
    lua_pushcclosure(lua, call_bound, 2);
    return 1;
}

void open_scopes(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"new", new_scope}, {"current", current_scope}, {"root", root_scope}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"run", run}, {"bind", bind}, {NULL, NULL}};
    static const luaL_Reg frame_events[] = {
        {"__close", close_frame}, {"__gc", collect_frame}, {NULL, NULL}};
    add_weak_table(lua, BY_ADDRESS, "v");
    add_weak_table(lua, ADDRESSES, "k");
    luaL_newmetatable(lua, FRAME_TYPE);
    luaL_setfuncs(lua, frame_events, 0);

    luaL_newmetatable(lua, SCOPE_TYPE);
    luaL_newlib(lua, methods);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, collect_scope);
    lua_setfield(lua, -2, "__gc");
    lua_pushliteral(lua, SCOPE_TYPE);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 2);

    lua_newuserdatauv(lua, 0, 0);
    index_scope(lua, scope_root(&runtime));
    lua_setfield(lua, LUA_REGISTRYINDEX, ROOT);
    luaL_newlib(lua, functions);
    lua_setglobal(lua, "Scope");
}
