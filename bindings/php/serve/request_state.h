/* Request state: what PHP or an extension keeps in globals, and each request must have its own of.
 *
 * A kind of state is one file. It has a private struct, a descriptor, and a feature whose
 * `first_use` adds the descriptor and says where the globals are. ext/posix.c is the smallest.
 *
 * A switch moves a kind only for a request that uses it, which is known in one of two ways.
 * - A watched kind is all zeroes when idle. Every switch reads its watched fields, at two
 *   instructions each, and parks the kind if one is set: the server's too.
 * - A claimed kind is the server's until the request claims it, usually in a wrapper of the
 *   functions that set it. Until then it costs nothing.
 *
 * Parking and unparking both swap the struct's members with their globals. So the struct holds the
 * request's values while it is parked, and zeroes or the server's values while it is current. */
#ifndef PHP_SCOPE_SERVE_REQUEST_STATE_H
#define PHP_SCOPE_SERVE_REQUEST_STATE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Every field is optional. `state` is the private struct. */
typedef struct php_scope_request_state {
    size_t size;

    /* For every request, while it is current. `begin` is called where PHP calls RINIT, once the
     * superglobals are there, in the order of module.c. `end` is called in the reverse order, after
     * the response. Both may run PHP code. */
    void (*begin)(php_scope_request *request);
    void (*end)(php_scope_request *request);
    /* In the caller of serve(), before each request and after it. It may run PHP code. */
    void (*between)(void);

    /* Makes `state` the request's own. It is a bitwise copy of `origin`, the parked state of what
     * the request starts from; if that is NULL, of the globals that are being claimed. A watched
     * kind without this hook starts as zeroes. */
    void (*copy)(void *state, const void *origin);
    /* After the members were swapped, for what is not plain memory. They cannot fail, run PHP code
     * or use the engine's heap. The request's ini changes are in force during both. */
    void (*park)(void *state);
    void (*unpark)(void *state);
    /* For parked state. `visit` reports zval pointers to the collector. */
    void (*visit)(void *state, scope_visitor_t *visitor);
    void (*destroy)(void *state);

    bool begins_before_input; /* `begin` is called before the body is read, and output is set up */
    bool ends_with_request;   /* a claim is dropped as the request ends, and not with its scope */
    bool is_not_inherited;    /* a claim of the origin's is not copied to its requests */
} php_scope_request_state;

/* ---- For a feature's `first_use`. Add a kind, and then describe it. ---- */

void php_scope_add_request_state(const php_scope_request_state *kind);

/* Swaps `member` of the private struct `type` with as many bytes from the global `live` on. */
#define PHP_SCOPE_MOVE(type, member, live)                                                         \
    php_scope_move_bytes(offsetof(type, member), (void *)&(live),                                  \
                         sizeof(__typeof__(((type *)0)->member)))
/* For a kind whose whole struct mirrors the globals from `live` on. */
#define PHP_SCOPE_MOVE_ALL(type, live) php_scope_move_bytes(0, (void *)&(live), sizeof(type))
void php_scope_move_bytes(size_t offset, void *live, size_t size);

/* The kind is in use while `live`, of 4 or 8 bytes, is not zero. Parking must make it zero. */
#define PHP_SCOPE_WATCH(live) php_scope_watch((const void *)&(live), sizeof(__typeof__(live)))
void php_scope_watch(const void *live, size_t size);
/* The kind is in use while EG(persistent_list) has another number of entries than `*idle`. */
void php_scope_watch_persistent_count(const uint32_t *idle);

/* ---- While requests run ---- */

/* Gives the current request its own copy of a kind, unless it has one, and returns its struct. NULL
 * outside requests. A kind with no members to swap, `park` or `unpark` costs a switch nothing. */
void *php_scope_claim_state(const php_scope_request_state *kind);
/* The struct of a kind that `request`, which may be NULL, has claimed; otherwise NULL. */
void *php_scope_claimed_state(const php_scope_request *request,
                              const php_scope_request_state *kind);
/* Destroys what the current request has claimed of a kind, and puts the server's back. */
void php_scope_drop_state(const php_scope_request_state *kind);

/* For lists of X(function, kind that it sets). */
#define PHP_SCOPE_DEFINE_SETTER(function, kind)                                                    \
    static zif_handler engine_##function;                                                          \
    static ZEND_NAMED_FUNCTION(wrap_##function)                                                    \
    {                                                                                              \
        php_scope_claim_state(&(kind));                                                            \
        engine_##function(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                       \
    }
#define PHP_SCOPE_WRAP_SETTER(function, kind)                                                      \
    php_scope_wrap(NULL, #function, wrap_##function, &engine_##function);

/* A `copy` hook for a kind that starts as zeroes. */
#define PHP_SCOPE_DEFINE_CLEAR(name, type)                                                         \
    static void name(void *state, const void *origin)                                              \
    {                                                                                              \
        (void)origin;                                                                              \
        memset(state, 0, sizeof(type));                                                            \
    }

/* Hooks for a struct that is one zval, or starts with one string that may be NULL. */
void php_scope_copy_zval_state(void *state, const void *origin);
void php_scope_visit_zval_state(void *state, scope_visitor_t *visitor);
void php_scope_destroy_zval_state(void *state);
void php_scope_destroy_string_state(void *state);

/* ---- For the life cycle and the switch ---- */

/* Copies what the origin has to the current request, and calls the early `begin` hooks. */
void php_scope_inherit_states(php_scope_request *request);
void php_scope_begin_states(php_scope_request *request);
void php_scope_end_states(php_scope_request *request);
void php_scope_between_requests(void);
void php_scope_park_states(php_scope_request *out, bool is_any_watched_in_use);
void php_scope_unpark_states(php_scope_request *in);
void php_scope_visit_states(php_scope_request *request, scope_visitor_t *visitor);
void php_scope_destroy_states(php_scope_request *request);

#pragma GCC visibility pop

#endif
