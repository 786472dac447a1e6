/* Taking scopes to other threads: a snapshot of a scope's values, for work that runs beside it, or
 * the scope itself in a parcel, for a task that moves.
 *
 * Snapshots and shared state come from the registry's allocator, which must be thread-safe. Hand
 * a snapshot or a parcel over through something that synchronizes, such as a locked queue. */
#ifndef SCOPE_THREADS_H
#define SCOPE_THREADS_H

#include "scope.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Snapshots: any number of threads may use one at once ---- */

typedef struct scope_snapshot scope_snapshot_t;

/* Takes what `scope` has built, claimed or inherited, as each slot's `crossing` says. The snapshot
 * has one reference, and may outlive the scope and its runtime.
 * Errors: WRONG_RUNTIME, IN_SWAP, NO_MEMORY, INIT_FAILED. */
SCOPE_API scope_status_t scope_capture(scope_t *scope, scope_snapshot_t **snapshot);
SCOPE_API scope_snapshot_t *scope_snapshot_retain(scope_snapshot_t *snapshot);
/* The last release has no runtime, so `destroy` gets the slot's own `context`, even if that is
 * NULL. Accepts NULL. */
SCOPE_API void scope_snapshot_release(scope_snapshot_t *snapshot);

/* scope_new(), with the snapshot's values instead of the current scope's. The scope owns the
 * copies, and holds shared state as if it had inherited it.
 * Errors: those of scope_new(); WRONG_RUNTIME if the runtime has another registry. */
SCOPE_API scope_status_t scope_restore(scope_runtime_t *runtime, const scope_snapshot_t *snapshot,
                                       scope_t **scope);

/* ---- The calling thread's runtime ---- */

/* Calls `body`, which must return, in a scope restored from `snapshot`. A thread that has no
 * runtime of that registry is lent one, in which the slots that stay behind are unknown.
 * Errors, before `body` is called: those of scope_restore(). */
SCOPE_API scope_status_t scope_snapshot_run(const scope_snapshot_t *snapshot,
                                            void (*body)(void *argument), void *argument);
/* The runtime that was set, or the one lent while scope_snapshot_run() lasts; otherwise NULL. */
SCOPE_API scope_runtime_t *scope_thread_runtime(void);
/* Set it to NULL again before destroying the runtime. */
SCOPE_API void scope_thread_set_runtime(scope_runtime_t *runtime);
/* Frees the runtime that is kept for lending to this thread. A thread's end does this too. */
SCOPE_API void scope_thread_cleanup(void);

/* ---- Parcels: one thread packs, and one unpacks ---- */

typedef struct scope_parcel scope_parcel_t;

/* Takes `scope` out of its runtime, with its state, its members, their frames, and in the same way
 * each scope that those have entered. All keep their addresses, and every reference to them goes
 * along. Inherited state that a remaining scope holds too crosses as its slot says.
 * Errors: WRONG_RUNTIME, IN_SWAP, NO_MEMORY, INIT_FAILED, IN_USE (one of them is the root, is on a
 * stack that remains, or has heirs that remain to state that cannot cross). */
SCOPE_API scope_status_t scope_pack(scope_t *scope, scope_parcel_t **parcel);
/* Puts the scopes into `runtime`, and frees the parcel.
 * Errors: IN_SWAP, WRONG_RUNTIME (it has another registry or allocator, or is lent). */
SCOPE_API scope_status_t scope_unpack(scope_runtime_t *runtime, scope_parcel_t *parcel);

#ifdef __cplusplus
}
#endif

#endif
