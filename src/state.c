/* One slot's state in one scope: building, sharing and letting go of it. */
#include "cells.h"

static inline scope_status_t find_use(const scope_t *scope, scope_key_t key, scope_slot_use_t **use)
{
    if (!scope->runtime) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    scope_tables_t *tables = scope->runtime->tables;
    if (key - 1 >= tables->count) {
        return SCOPE_ERROR_UNKNOWN_SLOT;
    }
    *use = &tables->uses[key - 1];
    return SCOPE_OK;
}

static scope_status_t find_use_to_move(const scope_t *scope, scope_key_t key,
                                       scope_slot_use_t **use)
{
    scope_status_t status = find_use(scope, key, use);
    return status == SCOPE_OK && scope_is_swapping(scope->runtime) ? SCOPE_ERROR_IN_SWAP : status;
}

/* The root's share of a deferred local slot is what the globals held at the start. */
static bool is_kept_by_root(const scope_t *scope, const scope_slot_use_t *use)
{
    return use->base && use->slot->kind == SCOPE_SLOT_LOCAL && scope == &scope->runtime->root;
}

static void *own_state(const scope_t *scope, const scope_slot_use_t *use)
{
    if (use->slot->kind == SCOPE_SLOT_SWAPPED) {
        return scope->swapped + use->offset;
    }
    if (is_kept_by_root(scope, use)) {
        return use->base + 1;
    }
    scope_cell_t *cell = scope_cells_find(scope, use->key);
    return cell && cell->owner == scope ? cell + 1 : NULL;
}

/* `scope` now sees `in` where it saw `out`. */
static void replace_cell(scope_t *scope, scope_cell_t *out, scope_cell_t *in)
{
    scope_runtime_t *runtime = scope->runtime;
    if (out->use->claim_bit && scope == scope_current(runtime)) {
        scope_move_cell(runtime, out, in);
    }
    if (out != out->use->base) {
        scope_cell_release(runtime, scope, out);
    }
}

/* The `init` of `cell` may have run host code that destroyed the scope, or that got there first. */
static SCOPE_NOINLINE scope_status_t adopt_cell(scope_runtime_t *runtime, scope_t *scope,
                                                scope_cell_t *cell, void **state)
{
    const scope_slot_use_t *use = cell->use;
    scope_cell_t *seen = scope_cell_seen_by(scope, use);
    if (seen && seen->owner == scope) {
        scope_cell_free(runtime, cell, true);
        *state = scope_peek(scope, use->key);
        return *state ? SCOPE_OK : SCOPE_ERROR_INIT_FAILED;
    }
    scope_status_t status =
        scope->runtime ? scope_cells_put(runtime, scope, cell) : SCOPE_ERROR_WRONG_RUNTIME;
    if (status != SCOPE_OK) {
        scope_cell_free(runtime, cell, true);
        return status;
    }
    *state = cell + 1;
    if (seen) {
        replace_cell(scope, seen, cell);
    }
    return SCOPE_OK;
}

SCOPE_INLINE scope_status_t build_own_state(scope_t *scope, scope_slot_use_t *use, void **state)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_cell_t *cell = NULL;
    scope_status_t status = scope_cell_new(runtime, use, true, &cell);
    if (status != SCOPE_OK) {
        return status;
    }
    cell->owner = scope;
    if (SCOPE_UNLIKELY(use->base || scope->first_entry || !scope->runtime)) {
        return adopt_cell(runtime, scope, cell, state);
    }
    scope_cells_start(scope, cell + 1);
    *state = cell + 1;
    return SCOPE_OK;
}

scope_status_t scope_internal_get(scope_t *scope, scope_key_t key, void **state)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use(scope, key, &use);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_slot_kind_t kind = use->slot->kind;
    if (SCOPE_UNLIKELY(kind != SCOPE_SLOT_LOCAL || is_kept_by_root(scope, use))) {
        *state =
            kind == SCOPE_SLOT_SWAPPED ? (void *)(scope->swapped + use->offset) : use->base + 1;
        return SCOPE_OK;
    }
    return build_own_state(scope, use, state);
}

void *scope_peek(scope_t *scope, scope_key_t key)
{
    scope_slot_use_t *use = NULL;
    return find_use(scope, key, &use) == SCOPE_OK ? own_state(scope, use) : NULL;
}

scope_status_t scope_claim(scope_t *scope, scope_key_t key, void **state)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use_to_move(scope, key, &use);
    if (status != SCOPE_OK) {
        return status;
    }
    void *own = own_state(scope, use);
    if (!own) {
        status = build_own_state(scope, use, &own);
    }
    if (state) {
        *state = own;
    }
    return status;
}

scope_status_t scope_drop(scope_t *scope, scope_key_t key)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use_to_move(scope, key, &use);
    if (status != SCOPE_OK) {
        return status;
    }
    if (use->slot->kind == SCOPE_SLOT_SWAPPED || is_kept_by_root(scope, use)) {
        return SCOPE_ERROR_WRONG_KIND;
    }
    scope_cell_t *cell = scope_cells_find(scope, key);
    if (cell) {
        scope_cells_remove(scope, cell);
        replace_cell(scope, cell, use->base);
    }
    return SCOPE_OK;
}

scope_status_t scope_load(scope_t *scope, scope_key_t key)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use_to_move(scope, key, &use);
    if (status != SCOPE_OK) {
        return status;
    }
    void *state = NULL;
    status = use->slot->deferred ? scope_get(scope, key, &state) : SCOPE_ERROR_WRONG_KIND;
    if (status == SCOPE_OK) {
        scope_load_cell(scope->runtime, scope_internal_cell_of(state));
    }
    return status;
}
