/* All of a scope's state at once: at its birth and at its death. Inline, because a short-lived
 * scope spends most of its time here. */
#ifndef SCOPE_STORAGE_H
#define SCOPE_STORAGE_H

#include "cells.h"

/* Ends the cells and the swapped state up to `built`, in reverse order of registration. */
void scope_storage_destroy(scope_runtime_t *runtime, scope_t *scope,
                           const struct scope_move *built);
void scope_free_spare_state(scope_runtime_t *runtime);

/* Gives the scope a zeroed block for its swapped state. False if there is no memory. */
SCOPE_INLINE bool scope_take_swapped(scope_runtime_t *runtime, scope_t *scope)
{
    scope_tables_t *tables = runtime->tables;
    char *block = tables->spare_swapped;
    tables->spare_swapped = NULL;
    if (SCOPE_UNLIKELY(!block) &&
        !(block = scope_allocate(&runtime->allocator, tables->swapped_size))) {
        return false;
    }
    scope->swapped = memset(block, 0, tables->swapped_size);
    return true;
}

SCOPE_INLINE bool scope_inherit_cells(scope_runtime_t *runtime, scope_t *scope,
                                      const scope_store_t *creator)
{
    for (scope_cell_t **entry = creator->cells; *entry != SCOPE_NO_CELL; entry++) {
        scope_cell_t *cell = *entry;
        if (cell->use->kind != SCOPE_SLOT_INHERITED) {
            continue;
        }
        scope_store_t *store = scope_store_reserve(runtime, scope);
        if (!store) {
            return false;
        }
        cell->holders++;
        scope_store_insert(scope, store, store->end, cell);
    }
    if (runtime->has_moving_cells && scope->store) {
        scope_store_list_moving(scope);
    }
    return true;
}

/* Takes the store from a scope that has ended, so that callbacks find the scope empty. Returns the
 * last entry of its list. */
SCOPE_INLINE scope_cell_t **scope_take_store(scope_t *scope)
{
    scope_cell_t **last = scope->store->end - 1;
    scope->store->end = NULL;
    scope_cache_clear(scope->store->arrays, SCOPE_FIRST_CAPACITY);
    scope->store = NULL;
    scope->cache_mask = SCOPE_FIRST_CAPACITY - 1;
    scope->moving = SCOPE_NO_CELLS;
    return last;
}

/* scope_storage_destroy() for a scope that has a store and no swapped state. */
SCOPE_INLINE void scope_destroy_cells(scope_runtime_t *runtime, scope_t *scope)
{
    scope_store_t *store = scope->store;
    for (scope_cell_t **entry = scope_take_store(scope); (*entry)->key; entry--) {
        scope_cell_t *cell = *entry;
        if (!cell->is_in_store) {
            scope_cell_release(runtime, store, cell);
        } else if (!cell->use->ends_simply) {
            scope_cell_destroy_state(runtime, cell);
        }
    }
    /* A room goes with its scope's memory. */
    if (!store->is_room) {
        scope_store_let_go(runtime, store);
    }
}

#endif
