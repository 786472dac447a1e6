/* Cells, which stand for one instance of slot state each. A cell is one of its store's small ones,
 * or follows its state in a block of their own. State that threads share is in a third kind of
 * block, before an atomic count of the cells and snapshots that point to it. */
#ifndef SCOPE_CELLS_H
#define SCOPE_CELLS_H

#include "store.h"

/* A zeroed cell in a block of its own, which no scope owns yet; or NULL. */
scope_cell_t *scope_cell_allocate(scope_runtime_t *runtime, scope_slot_use_t *use);
/* Makes such a cell for another thread's state, by sharing or copying as the slot says. */
scope_status_t scope_cell_cross(scope_runtime_t *runtime, scope_slot_use_t *use, void *from,
                                scope_cell_t **crossed);
void scope_cell_deallocate(scope_runtime_t *runtime, scope_cell_t *cell);
/* `is_built` says that the state needs its `destroy`. */
void scope_cell_end(scope_runtime_t *runtime, scope_cell_t *cell, bool is_built);
/* Only the `destroy` part of that, for state that no other thread shares. */
void scope_cell_destroy_state(scope_runtime_t *runtime, scope_cell_t *cell);
/* Whether more than one scope or snapshot holds its state. */
bool scope_cell_is_shared(const scope_cell_t *cell);

/* Fills zeroed `state`. `from` is NULL if it is in the globals. */
bool scope_copy_state(scope_runtime_t *runtime, const scope_slot_use_t *use, void *state,
                      const void *from);
void *scope_shared_state_retain(const scope_slot_t *slot, void *state);
/* `destroy` may be NULL. */
void scope_shared_state_release(scope_registry_t *registry, const scope_slot_t *slot, void *state,
                                void (*destroy)(void *state, void *context), void *context);

/* A zeroed cell that `store` owns, if there is one without allocating; otherwise NULL. */
SCOPE_INLINE scope_cell_t *scope_cell_at_hand(scope_store_t *store, scope_slot_use_t *use,
                                              scope_key_t key)
{
    if (SCOPE_UNLIKELY(!use->fits_store)) {
        return NULL;
    }
    scope_cell_t *cell = store->next_small;
    if (cell != store->small_cells + SCOPE_SMALL_CELLS) {
        store->next_small = cell + 1;
        cell->key = key;
        cell->use = use;
    } else if ((cell = use->spare)) {
        use->spare = NULL;
        cell->owner = store;
        cell->holders = 1;
    } else {
        return NULL;
    }
    memset(cell->state, 0, SCOPE_SMALL_STATE);
    return cell;
}

/* The same, or NULL if there is no memory. */
SCOPE_INLINE scope_cell_t *scope_cell_new(scope_runtime_t *runtime, scope_store_t *store,
                                          scope_slot_use_t *use)
{
    scope_cell_t *cell = scope_cell_at_hand(store, use, use->key);
    if (!cell && (cell = scope_cell_allocate(runtime, use))) {
        cell->owner = store;
    }
    return cell;
}

/* A small cell is taken again only if it was the last to be taken. */
SCOPE_INLINE void scope_cell_recycle(scope_runtime_t *runtime, scope_cell_t *cell)
{
    if (cell->is_in_store) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a cell in a store has an owner
        if (cell->owner->next_small == cell + 1) {
            cell->owner->next_small = cell;
        }
    } else if (SCOPE_UNLIKELY(cell->use->spare || !runtime->reuses_memory)) {
        scope_cell_deallocate(runtime, cell);
    } else {
        cell->use->spare = cell;
    }
}

/* May run host code, so the caller must hold the store. */
SCOPE_INLINE void scope_cell_release(scope_runtime_t *runtime, const scope_store_t *holder,
                                     scope_cell_t *cell)
{
    if (!cell->is_in_store && --cell->holders) {
        if (cell->owner == holder) {
            cell->owner = NULL;
        }
    } else if (cell->use->ends_simply) {
        scope_cell_recycle(runtime, cell);
    } else {
        scope_cell_end(runtime, cell, true);
    }
}

static inline scope_cell_t *scope_cell_seen_by(const scope_t *scope, const scope_slot_use_t *use)
{
    scope_cell_t *cell = *scope_cache_entry(scope, use->key);
    if (cell->key != use->key) {
        cell = scope_store_find(scope, use->key);
    }
    return cell ? cell : use->base;
}

static inline bool scope_cell_is_in_globals(const scope_runtime_t *runtime,
                                            const scope_cell_t *cell)
{
    const scope_slot_use_t *use = cell->use;
    return use->swap_cells ? cell == scope_cell_seen_by(scope_current(runtime), use)
                           : cell == use->loaded;
}

/* The state, or NULL while it is in the globals: what `copy` expects. */
static inline void *scope_cell_source(const scope_runtime_t *runtime, const scope_cell_t *cell)
{
    return scope_cell_is_in_globals(runtime, cell) ? NULL : cell->state;
}

#endif
