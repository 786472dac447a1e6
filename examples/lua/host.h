/* A Lua 5.4 interpreter with scopes. Lua's collector owns every scope, member and frame. */
#ifndef HOST_H
#define HOST_H

#include <scope/scope.h>

#include <lauxlib.h>

typedef struct frame frame_t;

typedef struct coroutine {
    scope_member_t member;
    frame_t *innermost;
} coroutine_t;

/* One call of scope:run(). A userdata, because a yield longjmps out of C functions. */
struct frame {
    scope_frame_t frame;
    scope_mark_t inside;
    coroutine_t *coroutine; /* NULL on the main thread */
    frame_t *outer;
};

/* Each Lua thread has room for one pointer of the host's. */
#define COROUTINE_OF(thread) (*(coroutine_t **)lua_getextraspace(thread))

/* main.c */
extern scope_runtime_t runtime;
/* Raises a Lua error unless the call succeeded. */
void check(lua_State *lua, scope_status_t status);
/* Makes a registry table whose keys ("k") or values ("v") are weak. */
void add_weak_table(lua_State *lua, const char *name, const char *mode);
/* From __gc: keeps the object at index 1 until a later cycle. */
void collect_later(lua_State *lua);

/* scopes.c: the global `Scope` */
void open_scopes(lua_State *lua);
void push_scope(lua_State *lua, scope_t *scope);

/* coroutines.c: makes the functions of `coroutine` keep memberships */
void open_coroutines(lua_State *lua);
/* Fails if the coroutine is running. */
bool drop_coroutine(coroutine_t *coroutine);

/* state.c: the globals `language` and `next_id` */
scope_status_t register_slots(scope_registry_t *registry);
void open_state(lua_State *lua);

#endif
