/* A scope's cells, in a table without collisions: a read is one probe, and a scope that uses few
 * of many slots stays small. */
#include "internal.h"

/* Its key is wider than any scope_key_t, so no lookup matches it. */
const scope_cell_t scope_no_cell = {.key = UINT64_MAX};

static scope_status_t grow_cells(const scope_allocator_t *allocator, scope_t *scope, uint32_t mask)
{
    scope_cell_t **cells = scope_allocate(allocator, ((size_t)mask + 1) * sizeof(scope_cell_t *));
    if (!cells) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    for (size_t i = 0; i <= mask; i++) {
        cells[i] = (scope_cell_t *)&scope_no_cell;
    }
    for (size_t i = 0; i <= scope->cell_mask; i++) {
        if (scope->cells[i] != &scope_no_cell) {
            cells[scope->cells[i]->key & mask] = scope->cells[i];
        }
    }
    if (scope->cell_mask) {
        scope_deallocate(allocator, scope->cells,
                         ((size_t)scope->cell_mask + 1) * sizeof(scope_cell_t *));
    }
    scope->cells = cells;
    scope->cell_mask = mask;
    return SCOPE_OK;
}

/* Replaces any cell of the same key. */
scope_status_t scope_cells_put(scope_runtime_t *runtime, scope_t *scope, scope_cell_t *cell)
{
    const scope_cell_t *occupant = scope->cells[cell->key & scope->cell_mask];
    if (occupant != &scope_no_cell && occupant->key != cell->key) {
        /* All bits up to the lowest in which the two keys differ. */
        uint32_t difference = (uint32_t)(occupant->key ^ cell->key);
        scope_status_t status =
            grow_cells(&runtime->allocator, scope, difference ^ (difference - 1));
        if (status != SCOPE_OK) {
            return status;
        }
    }
    scope->cells[cell->key & scope->cell_mask] = cell;
    scope->claims |= cell->use->claim_bit;
    return SCOPE_OK;
}

void scope_cells_remove(scope_t *scope, const scope_cell_t *cell)
{
    scope->cells[cell->key & scope->cell_mask] = (scope_cell_t *)&scope_no_cell;
    /* With more slots than bits, the bit may stand for another cell too. */
    if (scope->runtime->tables->shared_moving.count <= SCOPE_CLAIM_BITS) {
        scope->claims &= ~cell->use->claim_bit;
    }
}
