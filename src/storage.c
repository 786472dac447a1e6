/* All of a scope's state at once: at its birth, for its collector, and at its death. */
#include "cells.h"

#include <stdlib.h>
#include <string.h>

static scope_status_t inherit_cells(scope_runtime_t *runtime, scope_t *scope)
{
    const scope_slot_list_t *slots = &runtime->tables->inherited;
    for (uint32_t i = 0; i < slots->count; i++) {
        scope_cell_t *cell = scope_cells_find(scope_current(runtime), slots->uses[i]->key);
        if (!cell) {
            continue;
        }
        scope_status_t status = scope_cells_put(runtime, scope, cell);
        if (status != SCOPE_OK) {
            return status;
        }
        cell->holders++;
    }
    return SCOPE_OK;
}

/* Returns how many slots it built. */
static uint32_t init_swapped(const scope_runtime_t *runtime, char *swapped)
{
    const struct scope_move *move = runtime->moves;
    while (move->swap && (!move->init || move->init(swapped + move->offset, move->context))) {
        move++;
    }
    return move->swap ? (uint32_t)(move - runtime->moves) : runtime->tables->swapped.count;
}

scope_status_t scope_storage_build(scope_runtime_t *runtime, scope_t *scope)
{
    scope_tables_t *tables = runtime->tables;
    uint32_t built = 0;
    scope_status_t status = SCOPE_OK;
    if (tables->swapped_size) {
        scope->swapped = tables->spare_swapped
                             ? tables->spare_swapped
                             : scope_allocate(&runtime->allocator, tables->swapped_size);
        tables->spare_swapped = NULL;
        if (!scope->swapped) {
            return SCOPE_ERROR_NO_MEMORY;
        }
        memset(scope->swapped, 0, tables->swapped_size);
        if (scope != &runtime->root) {
            built = init_swapped(runtime, scope->swapped);
            status = built == tables->swapped.count ? SCOPE_OK : SCOPE_ERROR_INIT_FAILED;
        }
    }
    if (status == SCOPE_OK && scope_current(runtime)->first_entry) {
        status = inherit_cells(runtime, scope);
    }
    if (status != SCOPE_OK) {
        scope_storage_destroy(runtime, scope, built);
    }
    return status;
}

static int compare_entries(const void *left, const void *right)
{
    uint64_t left_key = scope_internal_cell_of(*(void *const *)left)->key;
    uint64_t right_key = scope_internal_cell_of(*(void *const *)right)->key;
    return (left_key > right_key) - (left_key < right_key);
}

/* Turns a table into a list in order of registration, and returns its length. */
static size_t sort_table(void **table, size_t size)
{
    size_t count = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < size; i++) {
        if (table[i] != SCOPE_VACANT) {
            is_sorted &= !count || compare_entries(&table[count - 1], &table[i]) < 0;
            table[count++] = table[i];
        }
    }
    if (!is_sorted) {
        qsort(table, count, sizeof(void *), compare_entries);
    }
    return count;
}

static inline void destroy_swapped(const struct scope_move *move, char *swapped)
{
    if (move->destroy) {
        move->destroy(swapped + move->offset, move->context);
    }
}

/* Also destroys the swapped slots that were registered after the first cell's. Returns how many
 * are left. */
static SCOPE_NOINLINE uint32_t destroy_cells(scope_runtime_t *runtime, scope_t *scope,
                                             char *swapped, uint32_t swapped_count)
{
    void *first_entry = scope->table[0];
    size_t size = (size_t)scope->table_mask + 1;
    void **table = size > 1 ? scope->table : &first_entry;
    scope_cells_init(scope);
    for (size_t count = sort_table(table, size); count;) {
        scope_cell_t *cell = scope_internal_cell_of(table[--count]);
        while (swapped_count && runtime->tables->swapped.uses[swapped_count - 1]->key > cell->key) {
            destroy_swapped(&runtime->moves[--swapped_count], swapped);
        }
        scope_cell_release(runtime, scope, cell);
    }
    if (size > 1) {
        scope_deallocate(&runtime->allocator, table, size * sizeof(void *));
    }
    return swapped_count;
}

void scope_storage_destroy(scope_runtime_t *runtime, scope_t *scope, uint32_t swapped_count)
{
    /* Callbacks may run host code, which must find the scope empty. */
    char *swapped = scope->swapped;
    scope->swapped = NULL;
    if (scope->first_entry) {
        swapped_count = destroy_cells(runtime, scope, swapped, swapped_count);
    }
    const struct scope_move *first = runtime->moves;
    for (const struct scope_move *move = first + swapped_count; move != first;) {
        destroy_swapped(--move, swapped);
    }
    if (!runtime->tables->spare_swapped) {
        runtime->tables->spare_swapped = swapped;
    } else if (swapped) {
        scope_deallocate(&runtime->allocator, swapped, runtime->tables->swapped_size);
    }
}

static void visit_state(const scope_slot_use_t *use, void *state, scope_visitor_t *visitor)
{
    if (use->slot->visit) {
        use->slot->visit(state, visitor, use->context);
    }
}

/* The runtime's shared instances count as the root's. */
static void visit_base_cells(const scope_tables_t *tables, scope_visitor_t *visitor)
{
    for (uint32_t i = 0; i < tables->count; i++) {
        const scope_slot_use_t *use = &tables->uses[i];
        if (use->base && !use->slot->swap) {
            visit_state(use, use->base + 1, visitor);
        }
    }
}

void scope_visit(scope_t *scope, scope_visitor_t *visitor)
{
    scope_runtime_t *runtime = scope->runtime;
    if (!runtime) {
        return;
    }
    const scope_slot_list_t *swapped = &runtime->tables->swapped;
    if (scope == &runtime->root) {
        visit_base_cells(runtime->tables, visitor);
    } else if (scope != scope_current(runtime)) {
        for (uint32_t i = 0; i < swapped->count; i++) {
            visit_state(swapped->uses[i], scope->swapped + swapped->uses[i]->offset, visitor);
        }
    }
    for (size_t i = 0; i <= scope->table_mask; i++) {
        scope_cell_t *cell = scope_internal_cell_of(scope->table[i]);
        if (cell != &scope_no_cell && !scope_cell_is_in_globals(runtime, cell) &&
            (cell->holders == 1 || !visitor->counts_references)) {
            visit_state(cell->use, cell + 1, visitor);
        }
    }
}
