#include "host.h"

#include <lualib.h>
#include <stdlib.h>

scope_runtime_t runtime;
static scope_registry_t *registry;

void check(lua_State *lua, scope_status_t status)
{
    if (status != SCOPE_OK) {
        luaL_error(lua, "%s", scope_status_message(status));
    }
}

void add_weak_table(lua_State *lua, const char *name, const char *mode)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushstring(lua, mode);
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, LUA_REGISTRYINDEX, name);
}

void collect_later(lua_State *lua)
{
    lua_getmetatable(lua, 1);
    lua_setmetatable(lua, 1);
}

static int run_script(lua_State *lua)
{
    const char *path = lua_touserdata(lua, 1);
    check(lua, scope_registry_new(NULL, &registry));
    check(lua, register_slots(registry));
    check(lua, scope_runtime_init(&runtime, registry, NULL));
    open_scopes(lua);
    luaL_openlibs(lua);
    open_coroutines(lua);
    open_state(lua);
    if (luaL_loadfile(lua, path) != LUA_OK) {
        return lua_error(lua);
    }
    lua_call(lua, 0, 0);
    return 0;
}

static int add_traceback(lua_State *lua)
{
    luaL_traceback(lua, lua, luaL_tolstring(lua, 1, NULL), 1);
    return 1;
}

int main(int argc, char **argv)
{
    lua_State *lua = argc == 2 ? luaL_newstate() : NULL;
    if (!lua) {
        fputs(argc == 2 ? "out of memory\n" : "usage: scope-lua <script>\n", stderr);
        return EXIT_FAILURE;
    }
    COROUTINE_OF(lua) = NULL;
    lua_pushcfunction(lua, add_traceback);
    lua_pushcfunction(lua, run_script);
    lua_pushlightuserdata(lua, argv[1]);
    int result = lua_pcall(lua, 1, 0, 1);
    if (result != LUA_OK) {
        fprintf(stderr, "scope-lua: %s\n", lua_tostring(lua, -1));
    }
    lua_close(lua); /* collecting the root scope destroys the runtime */
    scope_registry_free(registry);
    return result == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
