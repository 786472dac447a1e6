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

static scope_status_t build_swapped(scope_runtime_t *runtime, scope_t *scope, uint32_t *built)
{
    const scope_tables_t *tables = runtime->tables;
    scope->swapped = scope_allocate(&runtime->allocator, tables->swapped_size);
    if (!scope->swapped) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    memset(scope->swapped, 0, tables->swapped_size);
    for (; scope != &runtime->root && *built < tables->swapped.count; ++*built) {
        const scope_slot_use_t *use = tables->swapped.uses[*built];
        if (use->slot->init && !use->slot->init(scope->swapped + use->offset, use->context)) {
            return SCOPE_ERROR_INIT_FAILED;
        }
    }
    return SCOPE_OK;
}

scope_status_t scope_storage_build(scope_runtime_t *runtime, scope_t *scope)
{
    uint32_t built = 0;
    scope_status_t status =
        runtime->tables->swapped.count ? build_swapped(runtime, scope, &built) : SCOPE_OK;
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
    for (size_t i = 0; i < size; i++) {
        if (table[i] != SCOPE_VACANT) {
            table[count++] = table[i];
        }
    }
    if (count > 1) {
        qsort(table, count, sizeof(void *), compare_entries);
    }
    return count;
}

void scope_storage_destroy(scope_runtime_t *runtime, scope_t *scope, uint32_t swapped_count)
{
    /* Callbacks may run host code, which must find the scope empty. */
    char *swapped = scope->swapped;
    void *first_entry = scope->table[0];
    size_t size = (size_t)scope->table_mask + 1;
    void **table = size > 1 ? scope->table : &first_entry;
    scope->swapped = NULL;
    scope_cells_init(scope);

    size_t count = sort_table(table, size);
    while (swapped_count) {
        const scope_slot_use_t *use = runtime->tables->swapped.uses[--swapped_count];
        while (count && scope_internal_cell_of(table[count - 1])->key > use->key) {
            scope_cell_release(runtime, scope, scope_internal_cell_of(table[--count]));
        }
        if (use->slot->destroy) {
            use->slot->destroy(swapped + use->offset, use->context);
        }
    }
    while (count) {
        scope_cell_release(runtime, scope, scope_internal_cell_of(table[--count]));
    }
    if (size > 1) {
        scope_deallocate(&runtime->allocator, table, size * sizeof(void *));
    }
    if (swapped) {
        scope_deallocate(&runtime->allocator, swapped, runtime->tables->swapped_size);
    }
}

static bool is_in_globals(const scope_runtime_t *runtime, const scope_cell_t *cell)
{
    const scope_slot_use_t *use = cell->use;
    return use->claim_bit ? cell == scope_cell_seen_by(scope_current(runtime), use)
                          : cell == use->loaded;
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
        if (cell != &scope_no_cell && !is_in_globals(runtime, cell) &&
            (cell->holders == 1 || !visitor->counts_references)) {
            visit_state(cell->use, cell + 1, visitor);
        }
    }
}
