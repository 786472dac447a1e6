/* For code that does not own the runtime: libraries, tracers, profilers and memory checkers. */
#ifndef SCOPE_TRACE_H
#define SCOPE_TRACE_H

#include "scope.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The key of the slot of that name, or 0. It compares every name, so keep the key. */
SCOPE_API scope_key_t scope_registry_find(const scope_registry_t *registry, const char *name);
/* NULL once the runtime is destroyed. */
SCOPE_API scope_registry_t *scope_runtime_registry(const scope_runtime_t *runtime);
/* NULL once the scope is destroyed, and while it is in a parcel. */
SCOPE_API scope_runtime_t *scope_runtime_of(const scope_t *scope);

/* A number, never 0, that no other scope in the process has had or will have. Signal-safe. */
SCOPE_API uint64_t scope_id(scope_t *scope);

/* The instance that the current scope sees, or NULL if there is none yet or the slot has `swap`.
 * Builds and writes nothing, so a signal handler on the runtime's thread may call it at any time
 * after scope_runtime_init() has returned. */
SCOPE_API void *scope_current_state(const scope_runtime_t *runtime, scope_key_t key);

/* Put it first in a larger structure to carry more. */
typedef struct scope_observer scope_observer_t;
struct scope_observer {
    /* Called when another scope has become current, and its state is in place. Like `swap`, it must
     * return and cannot switch. */
    void (*switched)(scope_observer_t *observer, scope_t *from, scope_t *to);
    scope_observer_t *next; /* private */
};

/* Observers are called oldest first. Each serves one runtime, and must not move until it is removed
 * or that is destroyed. Errors: WRONG_RUNTIME, IN_SWAP, INVALID (no callback, or added already). */
SCOPE_API scope_status_t scope_observer_add(scope_runtime_t *runtime, scope_observer_t *observer);
/* Errors: WRONG_RUNTIME, IN_SWAP, INVALID (it was not added). */
SCOPE_API scope_status_t scope_observer_remove(scope_runtime_t *runtime,
                                               scope_observer_t *observer);

/* With false, the runtime gives each instance a block of its own and reuses none, so that a memory
 * checker sees every use after release. That is the default under AddressSanitizer and valgrind's
 * memcheck. Call it before making scopes. Errors: WRONG_RUNTIME, IN_SWAP. */
SCOPE_API scope_status_t scope_runtime_reuse_memory(scope_runtime_t *runtime, bool reuses);

#ifdef __cplusplus
}
#endif

#endif
