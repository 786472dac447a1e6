/* libscope: tells a runtime which operation is running, and keeps each operation's state apart.
 *
 * A registry may be shared between threads once it is sealed. A runtime, and everything made from
 * it, belongs to one thread at a time. A call that returns an error has changed nothing. Pointer
 * arguments must not be NULL unless their description allows it.
 *
 * Most hosts need only this header. threads.h takes scopes to other threads, trace.h serves
 * libraries and tracers, ffi.h other languages, and scope.hpp C++. */
#ifndef SCOPE_SCOPE_H
#define SCOPE_SCOPE_H

#include "config.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCOPE_VERSION "0.2.0"
#define SCOPE_VERSION_MAJOR 0
#define SCOPE_VERSION_MINOR 2
#define SCOPE_VERSION_PATCH 0
#define SCOPE_VERSION_NUMBER                                                                       \
    (SCOPE_VERSION_MAJOR * 10000 + SCOPE_VERSION_MINOR * 100 + SCOPE_VERSION_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

/* SCOPE_VERSION and SCOPE_VERSION_NUMBER of the library that is linked. */
SCOPE_API const char *scope_version(void);
SCOPE_API int scope_version_number(void);

/* ---- Errors ---- */

#define SCOPE_STATUS_MAP(X)                                                                        \
    X(SCOPE_OK, "success")                                                                         \
    X(SCOPE_ERROR_NO_MEMORY, "out of memory")                                                      \
    X(SCOPE_ERROR_INVALID, "the descriptor or the options are not valid")                          \
    X(SCOPE_ERROR_DUPLICATE, "a slot of that name is already registered")                          \
    X(SCOPE_ERROR_SEALED, "the registry is sealed: register slots before the first runtime")       \
    X(SCOPE_ERROR_UNKNOWN_SLOT, "the key names no slot of this runtime")                           \
    X(SCOPE_ERROR_WRONG_KIND, "that kind of slot or scope does not support the call")              \
    X(SCOPE_ERROR_INIT_FAILED, "a slot's init or copy callback failed")                            \
    X(SCOPE_ERROR_IN_SWAP, "called from inside a swap, copy or observer callback")                 \
    X(SCOPE_ERROR_OUT_OF_ORDER, "the frame or member is not the one to leave next")                \
    X(SCOPE_ERROR_WRONG_RUNTIME, "the scope or runtime is destroyed, or they do not match")        \
    X(SCOPE_ERROR_IN_USE, "the scope, frame or member is still on a stack")                        \
    X(SCOPE_ERROR_NOT_SUSPENDED, "the member is running, or belongs to no scope")                  \
    X(SCOPE_ERROR_RELEASED, "the scope's last reference is already released")

SCOPE_EXTENSION typedef enum SCOPE_NODISCARD scope_status {
#define SCOPE_STATUS_NAME(name, message) name,
    SCOPE_STATUS_MAP(SCOPE_STATUS_NAME)
#undef SCOPE_STATUS_NAME
} scope_status_t;

/* Both return static strings. */
SCOPE_API const char *scope_status_name(scope_status_t status);
SCOPE_API const char *scope_status_message(scope_status_t status);

/* ---- Types ---- */

/* All but the registry can be embedded in the host's own structures, and must not move while in
 * use. Their fields (layout.h) are private. */
typedef struct scope_registry scope_registry_t;
typedef struct scope_runtime scope_runtime_t;
typedef struct scope_identity scope_t;
typedef struct scope_frame scope_frame_t;
typedef struct scope_member scope_member_t;
typedef struct scope_bookmark scope_mark_t;

/* Names a slot. Zero names none. */
typedef uint32_t scope_key_t;

/* `allocate` may return NULL, or longjmp at the price of the blocks that the call had already
 * taken. Neither callback may use the library. Slot state is aligned for any type of its size, as
 * far as the blocks are. */
typedef struct scope_allocator {
    void *(*allocate)(size_t size, void *context);
    void (*release)(void *block, size_t size, void *context);
    void *context;
} scope_allocator_t;

/* The host's collector. Put it first in a larger structure to carry more. */
typedef struct scope_visitor scope_visitor_t;
struct scope_visitor {
    /* For a slot's `visit` to call with each host value that its state holds. */
    void (*value)(scope_visitor_t *visitor, void *value);
    /* Called by scope_member_visit(). */
    void (*scope)(scope_visitor_t *visitor, scope_t *scope);
    /* For a collector that subtracts references: skip state that several scopes share. */
    bool counts_references;
};

/* ---- Slots and their registry ---- */

typedef enum scope_slot_kind {
    /* Each scope has its own, built on first use. Free at a switch. */
    SCOPE_SLOT_LOCAL,
    /* Each scope has its own from birth. It lives in somebody's globals: every switch moves it. */
    SCOPE_SLOT_SWAPPED,
    /* Scopes share the runtime's instance until they scope_claim() their own. */
    SCOPE_SLOT_CLAIMED,
    /* Scopes share their creator's instance until they scope_claim() their own. */
    SCOPE_SLOT_INHERITED,
} scope_slot_kind_t;

/* What another thread gets of state that this one keeps too. See threads.h. */
typedef enum scope_crossing {
    /* Nothing. */
    SCOPE_CROSSING_STAYS,
    /* An instance of its own, made by `copy`. Without `swap` and `destroy`, the bytes will do. */
    SCOPE_CROSSING_COPIED,
    /* The same instance, which the last holder destroys, on any thread. Not with `swap`. */
    SCOPE_CROSSING_SHARED,
} scope_crossing_t;

/* Describes one kind of state. Callbacks are optional, but a swapped slot needs `swap`.
 *
 * What is in the globals when a runtime starts stays their owner's: it is parked and put back like
 * any other state, but never passed to `init`, `finalize`, `visit` or `destroy`. */
typedef struct scope_slot {
    size_t struct_size; /* sizeof(scope_slot_t); the fields past a smaller size count as zero */
    const char *name;   /* unique; must outlive the registry */
    scope_slot_kind_t kind;
    /* Call `swap` in scope_load() instead of at a switch, for globals whose every reader the host
     * can intercept. A local slot with `swap` must set this; a swapped slot cannot. */
    bool deferred;
    size_t state_size;
    /* The last argument of each callback. If NULL, they get the runtime's `host`. */
    void *context;

    /* Prepares zeroed state. */
    bool (*init)(void *state, void *context);
    /* Moves the globals into `out`, then `in` into the globals. Must return, and cannot switch. */
    void (*swap)(void *out, void *in, void *context);
    /* Runs with the state's scope current before it dies, maybe often. May run host code. */
    void (*finalize)(void *state, void *context);
    /* Reports the host values in the state. Not called while the state is in the globals. */
    void (*visit)(void *state, scope_visitor_t *visitor, void *context);
    /* Frees what the state holds; it is not in the globals. May run host code. */
    void (*destroy)(void *state, void *context);

    /* Lower is finalized first; among equals, the slot that was registered last. */
    int finalize_order;
    scope_crossing_t crossing;
    /* Whether `finalize` has work to do; if not, it is skipped. `in_globals` says that the state
     * is in the globals now, so `state` is stale. Must change nothing. */
    bool (*pending)(const void *state, bool in_globals, void *context);
    /* Prepares zeroed state from another instance, instead of `init`: in scope_claim(), and for
     * another thread. `from` is NULL while it is in the globals. Must return, and cannot switch. */
    bool (*copy)(void *state, const void *from, void *context);
} scope_slot_t;

/* `allocator` is copied; NULL means malloc. Errors: NO_MEMORY, INVALID. */
SCOPE_API scope_status_t scope_registry_new(const scope_allocator_t *allocator,
                                            scope_registry_t **registry);
/* Lets go of it. It lives on until its last runtime is destroyed. Accepts NULL. */
SCOPE_API void scope_registry_free(scope_registry_t *registry);
/* Copies `slot`. Errors: SEALED, INVALID, DUPLICATE, NO_MEMORY. */
SCOPE_API scope_status_t scope_registry_add(scope_registry_t *registry, const scope_slot_t *slot,
                                            scope_key_t *key);
/* Makes it read-only. The first runtime does this too; do it yourself before starting threads. */
SCOPE_API void scope_registry_seal(scope_registry_t *registry);
/* Keys count up from 1 in order of registration. NULL if `key` names no slot. */
SCOPE_API const scope_slot_t *scope_registry_slot(const scope_registry_t *registry,
                                                  scope_key_t key);

/* ---- Runtimes ---- */

typedef struct scope_runtime_options {
    size_t struct_size;                 /* sizeof(scope_runtime_options_t) */
    const scope_allocator_t *allocator; /* copied; NULL means malloc */
    void *host;                         /* the context of slots that name none */
} scope_runtime_options_t;

/* Starts with the root scope current. `options` may be NULL.
 * Errors: INVALID, NO_MEMORY, INIT_FAILED. */
SCOPE_API scope_status_t scope_runtime_init(scope_runtime_t *runtime, scope_registry_t *registry,
                                            const scope_runtime_options_t *options);
/* Destroys every scope that is left, without finalizing, and gives the globals back to their
 * owners. Not for callbacks.
 * Errors: WRONG_RUNTIME, IN_SWAP, IN_USE (something is entered or resumed). */
SCOPE_API scope_status_t scope_runtime_destroy(scope_runtime_t *runtime);
/* Finalizes every scope that exists at the call, newest first and the root last.
 * Errors: WRONG_RUNTIME, IN_SWAP. */
SCOPE_API scope_status_t scope_runtime_finalize(scope_runtime_t *runtime);
/* For a host that is giving up: returns to the root scope of the main member and forgets every
 * frame of every member, without reading any. Errors: WRONG_RUNTIME, IN_SWAP. */
SCOPE_API scope_status_t scope_runtime_abandon(scope_runtime_t *runtime);

SCOPE_HOT scope_t *scope_current(const scope_runtime_t *runtime);
SCOPE_HOT scope_t *scope_root(scope_runtime_t *runtime);

/* ---- Scopes ---- */

/* A scope that the library counts, with one reference. The current scope is its creator.
 * Errors: WRONG_RUNTIME, IN_SWAP, NO_MEMORY, INIT_FAILED. */
SCOPE_HOT scope_status_t scope_new(scope_runtime_t *runtime, scope_t **scope);
/* These two do nothing to the root or to an embedded scope. The last release finalizes the scope
 * and frees it. Errors, for the last release: IN_SWAP, IN_USE (it is entered somewhere).
 * One release too many gives RELEASED, unless another scope has been made or released since. */
SCOPE_HOT scope_t *scope_retain(scope_t *scope);
SCOPE_HOT scope_status_t scope_release(scope_t *scope);

/* A scope embedded in a host object, whose collector decides when it dies.
 * Errors: those of scope_new(). */
SCOPE_API scope_status_t scope_init(scope_runtime_t *runtime, scope_t *scope);
/* Ends an embedded scope without finalizing it. Its members then belong to no scope. State dies in
 * reverse order of registration. Errors: WRONG_RUNTIME, WRONG_KIND, IN_SWAP, IN_USE. */
SCOPE_API scope_status_t scope_destroy(scope_t *scope);

/* Runs `finalize` on the scope's own state, with the scope current. The scope stays usable.
 * Errors: WRONG_RUNTIME, IN_SWAP. */
SCOPE_API scope_status_t scope_finalize(scope_t *scope);
/* Whether a slot's `pending` reports work in the scope's own state. */
SCOPE_API bool scope_is_pending(const scope_t *scope);
/* The runtime's scopes, oldest first, starting from the root. NULL after the last. */
SCOPE_API scope_t *scope_next(scope_t *scope);
/* Calls `visit` on the scope's state. */
SCOPE_API void scope_visit(scope_t *scope, scope_visitor_t *visitor);

/* ---- State. Each can fail with WRONG_RUNTIME and UNKNOWN_SLOT. ---- */

/* The instance that `scope` sees; a local one is built on first use. It does not move in memory.
 * Errors, when it builds: IN_SWAP, NO_MEMORY, INIT_FAILED. */
SCOPE_HOT scope_status_t scope_get(scope_t *scope, scope_key_t key, void **state);
/* The scope's own instance, or NULL if it has none. Builds nothing, and is signal-safe. */
SCOPE_API void *scope_peek(scope_t *scope, scope_key_t key);
/* Gives `scope` an instance of its own unless it has one: a copy of what it saw if the slot has
 * `copy`, or else a fresh one. `state` may be NULL. Errors: IN_SWAP, NO_MEMORY, INIT_FAILED. */
SCOPE_API scope_status_t scope_claim(scope_t *scope, scope_key_t key, void **state);
/* Lets go of the instance that `scope` built, claimed or inherited, without finalizing it.
 * Errors: IN_SWAP, WRONG_KIND (a swapped slot, or state that the globals' owner keeps). */
SCOPE_API scope_status_t scope_drop(scope_t *scope, scope_key_t key);
/* Moves the instance that `scope` sees into the globals of a deferred slot.
 * Errors: IN_SWAP, WRONG_KIND, NO_MEMORY, INIT_FAILED. */
SCOPE_API scope_status_t scope_load(scope_t *scope, scope_key_t key);

/* ---- The scope stack. Nothing here allocates, and each can fail with IN_SWAP. ---- */

/* Makes `scope` current until scope_leave(). The frame only borrows it: keep a reference.
 * Errors: WRONG_RUNTIME, IN_USE (`frame` is the innermost one already). */
SCOPE_HOT scope_status_t scope_enter(scope_runtime_t *runtime, scope_t *scope,
                                     scope_frame_t *frame);
/* Errors: OUT_OF_ORDER. */
SCOPE_HOT scope_status_t scope_leave(scope_runtime_t *runtime, scope_frame_t *frame);
/* Makes `scope` current with no frame, for stackless generators that hand over to each other in
 * the middle of a step. The caller keeps both scopes alive and switches back.
 * Errors: WRONG_RUNTIME. */
SCOPE_HOT scope_status_t scope_switch(scope_runtime_t *runtime, scope_t *scope);

/* How many frames, on any stack, have entered `scope`. Those lost to a longjmp stay counted. */
SCOPE_HOT uint32_t scope_entry_count(const scope_t *scope);

/* Take a mark before setjmp, and unwind to it after longjmp. The frames in between are not read.
 * Errors: OUT_OF_ORDER (the mark was taken on the other side of a scope_transfer()). */
SCOPE_HOT scope_mark_t scope_mark(const scope_runtime_t *runtime);
SCOPE_API scope_status_t scope_unwind(scope_runtime_t *runtime, scope_mark_t mark);

/* ---- Members: coroutines, generators and queued callbacks ---- */

/* Makes uninitialized `member` a suspended member of `scope`, which it retains. */
SCOPE_HOT void scope_member_join(scope_member_t *member, scope_t *scope);
/* Ends the membership, if any, and releases the scope. Frames on its stack are dropped unread.
 * Errors: IN_SWAP, IN_USE (it is running, or holds the last reference to an entered scope). */
SCOPE_HOT scope_status_t scope_member_leave(scope_member_t *member);
/* Suspends with an empty stack a member whose coroutine died, or that scope_unwind() passed.
 * Errors: NOT_SUSPENDED (it belongs to no scope), IN_USE (it is running). */
SCOPE_API scope_status_t scope_member_reset(scope_member_t *member);
/* scope_leave() for a suspended member, whose coroutine is dropped without running again.
 * Errors: NOT_SUSPENDED, OUT_OF_ORDER. */
SCOPE_API scope_status_t scope_member_leave_frame(scope_member_t *member, scope_frame_t *frame);
/* NULL for a member that is zeroed, has left, or has outlived an embedded scope. */
SCOPE_HOT scope_t *scope_member_scope(const scope_member_t *member);
/* The scope in which a suspended member will go on. NULL unless it is suspended. */
SCOPE_HOT scope_t *scope_member_parked_scope(const scope_member_t *member);
/* The members of a scope, oldest first: pass NULL for the first; NULL after the last. */
SCOPE_API scope_member_t *scope_member_next(scope_t *scope, const scope_member_t *member);
/* Reports the member's scope and then, if it is suspended, the scopes on its stack. */
SCOPE_API void scope_member_visit(const scope_member_t *member, scope_visitor_t *visitor);

/* Nested: runs `member` on top of its caller, in the scope it was last in.
 * Errors: IN_SWAP, NOT_SUSPENDED, WRONG_RUNTIME. */
SCOPE_HOT scope_status_t scope_resume(scope_runtime_t *runtime, scope_member_t *member);
/* Returns to whoever resumed `member`. Whatever it entered or resumed waits on its stack.
 * Errors: IN_SWAP, OUT_OF_ORDER. */
SCOPE_HOT scope_status_t scope_suspend(scope_runtime_t *runtime, scope_member_t *member);
/* Symmetric: suspends the whole running stack and continues that of `member`.
 * Errors: IN_SWAP, NOT_SUSPENDED, WRONG_RUNTIME. */
SCOPE_HOT scope_status_t scope_transfer(scope_runtime_t *runtime, scope_member_t *member);
/* The member that stands for the stack on which the runtime started, to transfer back to. */
SCOPE_HOT scope_member_t *scope_main(scope_runtime_t *runtime);
/* The member whose stack is running: the target of the last transfer, or else the main one. */
SCOPE_HOT scope_member_t *scope_running_member(const scope_runtime_t *runtime);

#include "layout.h"
#ifndef SCOPE_NO_INLINE
#include "inline.h"
#endif

#ifdef __cplusplus
}
#endif

#endif
