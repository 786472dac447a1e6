/* Last work that needs a scope to be current, such as writing a session. */
#include "cells.h"

/* Walks a scope's own instances that have `finalize`, in reverse order of registration. Callbacks
 * may build and drop cells between two steps. */
typedef struct finalizer_walk {
    const scope_t *scope;
    const struct scope_move *swapped_end;
    uint64_t key; /* the keys below this one are still to come */
    const scope_slot_use_t *use;
    const scope_cell_t *cell; /* NULL for swapped state */
    void *state;
} finalizer_walk_t;

SCOPE_INLINE finalizer_walk_t start_walk(const scope_t *scope)
{
    /* The root's swapped state is the globals' owner's. */
    const scope_runtime_t *runtime = scope->runtime;
    return (finalizer_walk_t){
        .scope = scope,
        .swapped_end = scope == &runtime->root ? runtime->moves : runtime->moves_end,
        .key = UINT64_MAX,
    };
}

SCOPE_INLINE const scope_cell_t *next_cell_to_finalize(const scope_store_t *store, uint64_t key)
{
    if (!store) {
        return NULL;
    }
    for (scope_cell_t **entry = scope_store_search(store, key) - 1; (*entry)->key; entry--) {
        if ((*entry)->use->slot->finalize && (*entry)->owner == store) {
            return *entry;
        }
    }
    return NULL;
}

SCOPE_INLINE bool step_walk(finalizer_walk_t *walk)
{
    const struct scope_move *first = walk->scope->runtime->moves;
    while (walk->swapped_end != first && !walk->swapped_end[-1].use->slot->finalize) {
        walk->swapped_end--;
    }
    const scope_cell_t *cell = next_cell_to_finalize(walk->scope->store, walk->key);
    if (walk->swapped_end != first && (!cell || walk->swapped_end[-1].use->key > cell->key)) {
        walk->use = (--walk->swapped_end)->use;
        walk->cell = NULL;
        walk->state = walk->scope->swapped + walk->use->offset;
    } else if (cell) {
        walk->use = cell->use;
        walk->cell = cell;
        walk->state = cell->state;
    } else {
        return false;
    }
    walk->key = walk->use->key;
    return true;
}

static bool reports_work(const scope_t *scope, const scope_slot_use_t *use,
                         const scope_cell_t *cell, const void *state)
{
    const scope_runtime_t *runtime = scope->runtime;
    bool in_globals =
        cell ? scope_cell_is_in_globals(runtime, cell) : scope == scope_current(runtime);
    return use->slot->pending(state, in_globals, use->context);
}

bool scope_is_pending(const scope_t *scope)
{
    if (!scope->runtime) {
        return false;
    }
    for (finalizer_walk_t walk = start_walk(scope); step_walk(&walk);) {
        if (walk.use->slot->pending && reports_work(scope, walk.use, walk.cell, walk.state)) {
            return true;
        }
    }
    return false;
}

/* Being entered, the scope cannot end while the callback runs. */
SCOPE_INLINE void run_finalizer(scope_t *scope, const scope_slot_use_t *use, void *state)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_frame_t frame;
    scope_mark_t outside = scope_mark(runtime);
    (void)scope_enter(runtime, scope, &frame);
    if (use->slot->deferred) {
        (void)scope_load(scope, use->key);
    }
    use->slot->finalize(state, use->context);
    if (scope_leave(runtime, &frame) != SCOPE_OK) {
        (void)scope_unwind(runtime, outside);
    }
}

/* The lowest order above `order` that the scope has state for, or else the runtime's last. */
static SCOPE_NOINLINE int next_order(const scope_t *scope, int order)
{
    int next = scope->runtime->tables->last_finalize_order;
    for (finalizer_walk_t walk = start_walk(scope); step_walk(&walk);) {
        int other = walk.use->slot->finalize_order;
        next = other > order && other < next ? other : next;
    }
    return next;
}

scope_status_t scope_finalize(scope_t *scope)
{
    scope_status_t status = scope_check_runtime(scope->runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    const scope_tables_t *tables = scope->runtime->tables;
    for (int order = tables->first_finalize_order;; order = next_order(scope, order)) {
        for (finalizer_walk_t walk = start_walk(scope); step_walk(&walk);) {
            const scope_slot_t *slot = walk.use->slot;
            if (slot->finalize_order == order &&
                (!slot->pending || reports_work(scope, walk.use, walk.cell, walk.state))) {
                run_finalizer(scope, walk.use, walk.state);
            }
        }
        if (order >= tables->last_finalize_order) {
            return SCOPE_OK;
        }
    }
}

scope_status_t scope_runtime_finalize(scope_runtime_t *runtime)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    /* A scope cannot end while it is being finalized, so its link is good afterwards. */
    for (scope_link_t *link = runtime->scopes.previous; link != &runtime->scopes;
         link = link->previous) {
        (void)scope_finalize((scope_t *)link);
    }
    return scope_finalize(&runtime->root);
}
