/* A scope's cells, in a table without collisions: a read is one probe, and a scope that uses few
 * of many slots stays small. */
#include "cells.h"

/* Its key is wider than any scope_key_t, so no lookup matches it. */
const scope_cell_t scope_no_cell = {.key = UINT64_MAX};
void *const scope_empty_table = SCOPE_VACANT;

static scope_status_t grow_table(const scope_allocator_t *allocator, scope_t *scope, uint32_t mask)
{
    void **table = scope_allocate(allocator, ((size_t)mask + 1) * sizeof(void *));
    if (!table) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    for (size_t i = 0; i <= mask; i++) {
        table[i] = SCOPE_VACANT;
    }
    for (size_t i = 0; i <= scope->table_mask; i++) {
        if (scope->table[i] != SCOPE_VACANT) {
            table[scope_internal_cell_of(scope->table[i])->key & mask] = scope->table[i];
        }
    }
    if (scope->table_mask) {
        scope_deallocate(allocator, scope->table, ((size_t)scope->table_mask + 1) * sizeof(void *));
    }
    scope->first_entry = SCOPE_VACANT;
    scope->table = table;
    scope->table_mask = mask;
    return SCOPE_OK;
}

scope_status_t scope_cells_put(scope_runtime_t *runtime, scope_t *scope, scope_cell_t *cell)
{
    if (!scope->first_entry) {
        scope_cells_start(scope, SCOPE_VACANT);
    }
    const scope_cell_t *occupant = scope_internal_cell_of(*scope_cells_entry(scope, cell->key));
    if (occupant != &scope_no_cell && occupant->key != cell->key) {
        /* All bits up to the lowest in which the two keys differ. */
        uint32_t difference = (uint32_t)(occupant->key ^ cell->key);
        scope_status_t status =
            grow_table(&runtime->allocator, scope, difference ^ (difference - 1));
        if (status != SCOPE_OK) {
            return status;
        }
    }
    *scope_cells_entry(scope, cell->key) = cell + 1;
    scope->claims |= cell->use->claim_bit;
    return SCOPE_OK;
}

void scope_cells_remove(scope_t *scope, const scope_cell_t *cell)
{
    *scope_cells_entry(scope, cell->key) = SCOPE_VACANT;
    /* With more slots than bits, the bit may stand for another cell too. */
    if (scope->runtime->tables->shared_moving.count <= SCOPE_CLAIM_BITS) {
        scope->claims &= ~cell->use->claim_bit;
    }
}
