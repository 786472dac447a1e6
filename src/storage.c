/* All of a scope's state at once: at its death, and for its collector. */
#include "storage.h"

static inline void destroy_swapped(const struct scope_move *move, char *swapped)
{
    if (move->destroy) {
        move->destroy(swapped + move->offset, move->context);
    }
}

/* Also destroys the swapped slots that were registered after the first cell's. Returns the end of
 * those that are left. */
static SCOPE_NOINLINE const struct scope_move *
destroy_cells(scope_runtime_t *runtime, scope_t *scope, char *swapped, const struct scope_move *end)
{
    scope_store_t *store = scope->store;
    for (scope_cell_t **entry = scope_take_store(scope); (*entry)->key; entry--) {
        scope_cell_t *cell = *entry;
        while (end != runtime->moves && end[-1].use->key > cell->key) {
            destroy_swapped(--end, swapped);
        }
        scope_cell_release(runtime, store, cell);
    }
    if (!store->is_room) {
        scope_store_let_go(runtime, store);
    }
    return end;
}

void scope_storage_destroy(scope_runtime_t *runtime, scope_t *scope, const struct scope_move *built)
{
    /* Callbacks may run host code, which must find the scope empty. */
    char *swapped = scope->swapped;
    scope->swapped = NULL;
    if (scope->store) {
        scope->cache = SCOPE_NO_CELLS;
        built = destroy_cells(runtime, scope, swapped, built);
    }
    for (const struct scope_move *first = runtime->moves; built != first;) {
        destroy_swapped(--built, swapped);
    }
    if (!runtime->tables->spare_swapped && runtime->reuses_memory) {
        runtime->tables->spare_swapped = swapped;
    } else if (swapped) {
        scope_deallocate(&runtime->allocator, swapped, runtime->tables->swapped_size);
    }
}

void scope_free_spare_state(scope_runtime_t *runtime)
{
    scope_tables_t *tables = runtime->tables;
    if (runtime->spare_store) {
        scope_store_free(runtime, runtime->spare_store);
        runtime->spare_store = NULL;
    }
    if (tables->spare_swapped) {
        scope_deallocate(&runtime->allocator, tables->spare_swapped, tables->swapped_size);
        tables->spare_swapped = NULL;
    }
    for (scope_slot_use_t *use = runtime->uses; use != runtime->uses + runtime->slot_count; use++) {
        if (use->spare) {
            scope_cell_deallocate(runtime, use->spare);
            use->spare = NULL;
        }
    }
}

static void visit_state(const scope_slot_use_t *use, void *state, scope_visitor_t *visitor)
{
    if (use->slot->visit) {
        use->slot->visit(state, visitor, use->context);
    }
}

/* The runtime's shared instances count as the root's. */
static void visit_base_cells(const scope_runtime_t *runtime, scope_visitor_t *visitor)
{
    for (uint32_t i = 0; i < runtime->slot_count; i++) {
        const scope_slot_use_t *use = &runtime->uses[i];
        if (use->base && !use->slot->swap) {
            visit_state(use, use->base->state, visitor);
        }
    }
}

void scope_visit(scope_t *scope, scope_visitor_t *visitor)
{
    scope_runtime_t *runtime = scope->runtime;
    if (!runtime) {
        return;
    }
    if (scope == &runtime->root) {
        visit_base_cells(runtime, visitor);
    } else if (scope != scope_current(runtime)) {
        for (const struct scope_move *move = runtime->moves; move->swap; move++) {
            visit_state(move->use, scope->swapped + move->offset, visitor);
        }
    }
    for (scope_cell_t **entry = scope_cells(scope); *entry != SCOPE_NO_CELL; entry++) {
        const scope_cell_t *cell = *entry;
        if (!scope_cell_is_in_globals(runtime, cell) &&
            !(visitor->counts_references && scope_cell_is_shared(cell))) {
            visit_state(cell->use, cell->state, visitor);
        }
    }
}
