/* Cells, which hold one instance of slot state each, and a scope's table of them. Inline, because
 * a short-lived scope spends most of its time here. */
#ifndef SCOPE_CELLS_H
#define SCOPE_CELLS_H

#include "internal.h"

#include <string.h>

/* A table's vacant entries all point just past this cell. */
extern const scope_cell_t scope_no_cell;
#define SCOPE_VACANT ((void *)(&scope_no_cell + 1))
/* The table of every scope that has no `first_entry`. */
extern void *const scope_empty_table;

/* Smaller state is padded to this, so that zeroing it takes one store and no call. */
enum { SCOPE_SMALL_STATE = 16 };

static inline size_t scope_cell_size(const scope_slot_use_t *use)
{
    size_t size = use->slot->state_size;
    return sizeof(scope_cell_t) + (size < SCOPE_SMALL_STATE ? SCOPE_SMALL_STATE : size);
}

SCOPE_INLINE void scope_cell_free(scope_runtime_t *runtime, scope_cell_t *cell, bool destroy)
{
    scope_slot_use_t *use = cell->use;
    if (destroy && use->slot->destroy) {
        use->slot->destroy(cell + 1, use->context);
    }
    if (SCOPE_UNLIKELY(use->spare)) {
        scope_deallocate(&runtime->allocator, cell, scope_cell_size(use));
    } else {
        use->spare = cell;
    }
}

SCOPE_INLINE scope_status_t scope_cell_new(scope_runtime_t *runtime, scope_slot_use_t *use,
                                           bool init, scope_cell_t **created)
{
    const scope_slot_t *slot = use->slot;
    scope_cell_t *cell = use->spare;
    use->spare = NULL;
    if (SCOPE_UNLIKELY(!cell)) {
        cell = scope_allocate(&runtime->allocator, scope_cell_size(use));
        if (!cell) {
            return SCOPE_ERROR_NO_MEMORY;
        }
        cell->key = use->key;
        cell->use = use;
    }
    cell->holders = 1;
    cell->owner = NULL;
    if (SCOPE_UNLIKELY(slot->state_size > SCOPE_SMALL_STATE)) {
        memset(cell + 1, 0, slot->state_size);
    } else {
        memset(cell + 1, 0, SCOPE_SMALL_STATE);
    }
    if (init && slot->init && !slot->init(cell + 1, use->context)) {
        scope_cell_free(runtime, cell, false);
        return SCOPE_ERROR_INIT_FAILED;
    }
    *created = cell;
    return SCOPE_OK;
}

SCOPE_INLINE void scope_cell_release(scope_runtime_t *runtime, const scope_t *holder,
                                     scope_cell_t *cell)
{
    if (--cell->holders) {
        if (cell->owner == holder) {
            cell->owner = NULL;
        }
        return;
    }
    if (SCOPE_UNLIKELY(cell == cell->use->loaded)) {
        scope_load_cell(runtime, cell->use->base);
    }
    scope_cell_free(runtime, cell, true);
}

static inline void scope_cells_init(scope_t *scope)
{
    scope->first_entry = NULL;
    scope->table = (void **)&scope_empty_table;
    scope->table_mask = 0;
    scope->claims = 0;
}

static inline void scope_cells_start(scope_t *scope, void *entry)
{
    scope->first_entry = entry;
    scope->table = &scope->first_entry;
}

static inline void **scope_cells_entry(const scope_t *scope, uint64_t key)
{
    return &scope->table[key & scope->table_mask];
}

static inline scope_cell_t *scope_cells_find(const scope_t *scope, scope_key_t key)
{
    scope_cell_t *cell = scope_internal_cell_of(*scope_cells_entry(scope, key));
    return cell->key == key ? cell : NULL;
}

static inline scope_cell_t *scope_cell_seen_by(const scope_t *scope, const scope_slot_use_t *use)
{
    scope_cell_t *cell = scope_cells_find(scope, use->key);
    return cell ? cell : use->base;
}

static inline bool scope_cell_is_in_globals(const scope_runtime_t *runtime,
                                            const scope_cell_t *cell)
{
    const scope_slot_use_t *use = cell->use;
    return use->claim_bit ? cell == scope_cell_seen_by(scope_current(runtime), use)
                          : cell == use->loaded;
}

/* Replaces any cell of the same key. */
scope_status_t scope_cells_put(scope_runtime_t *runtime, scope_t *scope, scope_cell_t *cell);
void scope_cells_remove(scope_t *scope, const scope_cell_t *cell);

#endif
