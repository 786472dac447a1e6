/* The C side's per-scope state. Lua values belong in a weak table keyed by the scope. */
#include "host.h"

#include <string.h>

enum { LANGUAGE_SIZE = 16 };

/* Stands for a global of some C library. */
static char language_setting[LANGUAGE_SIZE];
static scope_key_t counter_key;

static void swap_language(void *out, void *in, void *context)
{
    (void)context;
    memcpy(out, language_setting, LANGUAGE_SIZE);
    memcpy(language_setting, in, LANGUAGE_SIZE);
}

/* language([name]) knows nothing of scopes. */
static int language(lua_State *lua)
{
    size_t size = 0;
    const char *name = luaL_optlstring(lua, 1, NULL, &size);
    if (name) {
        luaL_argcheck(lua, size < LANGUAGE_SIZE, 1, "too long");
        memcpy(language_setting, name, size + 1);
    }
    lua_pushstring(lua, language_setting);
    return 1;
}

/* next_id() counts from 1 in each scope. */
static int next_id(lua_State *lua)
{
    void *counter = NULL;
    check(lua, scope_get(scope_current(&runtime), counter_key, &counter));
    lua_pushinteger(lua, ++*(lua_Integer *)counter);
    return 1;
}

scope_status_t register_slots(scope_registry_t *registry)
{
    const scope_slot_t language_slot = {
        .struct_size = sizeof(scope_slot_t),
        .name = "language",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = LANGUAGE_SIZE,
        .swap = swap_language,
    };
    const scope_slot_t counter_slot = {
        .struct_size = sizeof(scope_slot_t),
        .name = "counter",
        .kind = SCOPE_SLOT_LOCAL,
        .state_size = sizeof(lua_Integer),
    };
    scope_key_t language_key = 0;
    scope_status_t status = scope_registry_add(registry, &language_slot, &language_key);
    return status == SCOPE_OK ? scope_registry_add(registry, &counter_slot, &counter_key) : status;
}

void open_state(lua_State *lua)
{
    lua_register(lua, "language", language);
    lua_register(lua, "next_id", next_id);
}
