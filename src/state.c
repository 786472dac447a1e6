/* One slot's state in one scope: building, sharing and letting go of it. */
#include "cells.h"

static inline scope_status_t find_use(const scope_t *scope, scope_key_t key, scope_slot_use_t **use)
{
    if (SCOPE_UNLIKELY(!scope->runtime)) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    *use = scope_find_use(scope->runtime, key);
    return SCOPE_UNLIKELY(!*use) ? SCOPE_ERROR_UNKNOWN_SLOT : SCOPE_OK;
}

static inline scope_status_t find_use_to_move(const scope_t *scope, scope_key_t key,
                                              scope_slot_use_t **use)
{
    scope_status_t status = find_use(scope, key, use);
    return status == SCOPE_OK && scope_is_swapping(scope->runtime) ? SCOPE_ERROR_IN_SWAP : status;
}

/* The root's share of a deferred local slot is what the globals held at the start. */
static inline bool is_kept_by_root(const scope_t *scope, const scope_slot_use_t *use)
{
    return use->base && use->kind == SCOPE_SLOT_LOCAL && scope == &scope->runtime->root;
}

SCOPE_INLINE void *own_state(const scope_t *scope, const scope_slot_use_t *use)
{
    if (use->kind == SCOPE_SLOT_SWAPPED) {
        return scope->swapped + use->offset;
    }
    if (SCOPE_UNLIKELY(is_kept_by_root(scope, use))) {
        return use->base->state;
    }
    const scope_cell_t *cell = scope->store ? scope_cell_seen_by(scope, use) : NULL;
    return cell && cell->owner == scope->store ? cell->state : NULL;
}

/* `scope` now sees `in` where it saw `out`. */
static inline void move_if_current(scope_t *scope, scope_cell_t *out, scope_cell_t *in)
{
    if (SCOPE_UNLIKELY(in->use->swap_cells) && scope == scope_current(scope->runtime)) {
        scope_move_cell(scope->runtime, out, in);
    }
}

static inline bool fill_cell(scope_t *scope, scope_cell_t *cell)
{
    const scope_slot_use_t *use = cell->use;
    const scope_cell_t *seen = use->slot->copy ? scope_cell_seen_by(scope, use) : NULL;
    if (seen && (seen != use->base || use->kind != SCOPE_SLOT_LOCAL)) {
        return scope_copy_state(scope->runtime, use, cell->state,
                                scope_cell_source(scope->runtime, seen));
    }
    return !use->slot->init || use->slot->init(cell->state, use->context);
}

/* Lists a filled cell, unless its `init` ran host code that got there first. Returns the cell that
 * the scope no longer needs, if any. */
static inline scope_cell_t *list_cell(scope_t *scope, scope_cell_t *cell)
{
    const scope_slot_use_t *use = cell->use;
    scope_cell_t **entry = scope_store_search(scope->store, use->key);
    scope_cell_t *held = *entry;
    if (held->key != use->key) {
        scope_store_insert(scope, scope->store, entry, cell);
        if (use->swap_cells) {
            scope_store_list_moving(scope);
        }
        move_if_current(scope, use->base, cell);
        return NULL;
    }
    if (held->owner == scope->store) {
        return cell;
    }
    scope_store_replace(scope, entry, cell);
    move_if_current(scope, held, cell);
    return held;
}

/* Callbacks may end the scope and free it, so after each only its store, if the caller holds that,
 * can tell whether it is still there. */
static inline bool is_gone(const scope_runtime_t *runtime, const scope_t *scope,
                           const scope_store_t *store)
{
    return scope_store_has_ended(store) || scope->runtime != runtime;
}

/* The result has no pointer, and no error, if a callback dropped the new cell. */
static inline scope_result_t adopt_cell(scope_runtime_t *runtime, scope_t *scope,
                                        scope_cell_t *cell)
{
    const scope_store_t *store = cell->owner;
    scope_key_t key = cell->use->key;
    bool has_gone = is_gone(runtime, scope, store);
    if (SCOPE_UNLIKELY(has_gone || !scope_store_reserve(runtime, scope))) {
        scope_cell_end(runtime, cell, true);
        return (scope_result_t){NULL, has_gone ? SCOPE_ERROR_WRONG_RUNTIME : SCOPE_ERROR_NO_MEMORY};
    }
    scope_cell_t *unneeded = list_cell(scope, cell);
    if (!unneeded) {
        return (scope_result_t){cell->state, SCOPE_OK};
    }
    scope_cell_release(runtime, store, unneeded);
    return is_gone(runtime, scope, store) ? (scope_result_t){NULL, SCOPE_ERROR_WRONG_RUNTIME}
                                          : (scope_result_t){scope_peek(scope, key), SCOPE_OK};
}

/* Takes over a new cell, filled or not, and the caller's hold on the store that owns it. */
static SCOPE_NOINLINE scope_result_t finish_building(scope_runtime_t *runtime, scope_t *scope,
                                                     scope_cell_t *cell, bool is_filled)
{
    scope_store_t *store = cell->owner;
    scope_result_t result = {NULL, SCOPE_ERROR_INIT_FAILED};
    if (is_filled) {
        result = adopt_cell(runtime, scope, cell);
    } else {
        scope_cell_end(runtime, cell, false);
    }
    scope_store_let_go(runtime, store);
    return result;
}

static SCOPE_NOINLINE scope_result_t build_own_state(scope_t *scope, scope_slot_use_t *use)
{
    /* The `destroy` of a replaced instance may drop the new one. Then none is left to replace. */
    enum { ATTEMPTS = 2 };
    scope_runtime_t *runtime = scope->runtime;
    if (scope_is_swapping(runtime)) {
        return (scope_result_t){NULL, SCOPE_ERROR_IN_SWAP};
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        scope_store_t *store = scope->store ? scope->store : scope_store_reserve(runtime, scope);
        scope_cell_t *cell = store ? scope_cell_new(runtime, store, use) : NULL;
        if (!cell) {
            return (scope_result_t){NULL, SCOPE_ERROR_NO_MEMORY};
        }
        store->holds++;
        scope_result_t result = finish_building(runtime, scope, cell, fill_cell(scope, cell));
        if (result.pointer || result.status != SCOPE_OK) {
            return result;
        }
    }
    return (scope_result_t){NULL, SCOPE_ERROR_INIT_FAILED};
}

/* For a cell that was at hand. Usually `init` leaves the scope alone, and the cell goes last. */
static SCOPE_NOINLINE scope_result_t init_and_list(scope_t *scope, scope_cell_t *cell)
{
    scope_runtime_t *runtime = scope->runtime;
    cell->owner->holds++;
    bool is_filled = cell->use->slot->init(cell->state, cell->use->context);
    scope_store_t *store = cell->owner;
    if (SCOPE_UNLIKELY(!is_filled || is_gone(runtime, scope, store) || store->end == store->limit ||
                       store->end[-1]->key >= cell->key)) {
        scope_slot_use_t *use = cell->use;
        scope_result_t result = finish_building(runtime, scope, cell, is_filled);
        return result.pointer || result.status != SCOPE_OK ? result : build_own_state(scope, use);
    }
    store->holds--;
    scope_store_insert(scope, store, store->end, cell);
    return (scope_result_t){cell->state, SCOPE_OK};
}

/* The usual way to a plain slot's new cell, which allocates nothing. NULL unless the scope has few
 * cells and none of that key, and memory is at hand. Lists the cell if it needs no `init`. */
SCOPE_INLINE scope_cell_t *add_cell_at_hand(scope_t *scope, scope_slot_use_t *use, scope_key_t key,
                                            bool *needs_init)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_store_t *store = scope_is_swapping(runtime) ? NULL : scope_store_at_hand(runtime, scope);
    if (SCOPE_UNLIKELY(!store)) {
        return NULL;
    }
    scope_cell_t **entry = store->end;
    for (; SCOPE_UNLIKELY(entry[-1]->key >= key); entry--) {
        if (entry[-1]->key == key || store->end - entry == SCOPE_FIRST_CAPACITY) {
            return NULL;
        }
    }
    scope_cell_t *cell = scope_cell_at_hand(store, use, key);
    *needs_init = use->has_init;
    if (cell && !*needs_init) {
        scope_store_insert(scope, store, entry, cell);
    }
    return cell;
}

static SCOPE_NOINLINE scope_result_t find_or_build(scope_t *scope, scope_key_t key)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use(scope, key, &use);
    if (status != SCOPE_OK) {
        return (scope_result_t){NULL, status};
    }
    if (use->kind == SCOPE_SLOT_SWAPPED || is_kept_by_root(scope, use)) {
        return (scope_result_t){own_state(scope, use), SCOPE_OK};
    }
    scope_cell_t *cell = scope_store_find(scope, key);
    if (!cell && use->kind == SCOPE_SLOT_LOCAL) {
        return build_own_state(scope, use);
    }
    cell = cell ? cell : use->base;
    *scope_cache_entry(scope, key) = cell;
    return (scope_result_t){cell->state, SCOPE_OK};
}

scope_result_t scope_internal_get(scope_t *scope, scope_key_t key)
{
    const scope_runtime_t *runtime = scope->runtime;
    if (runtime && key - 1 < runtime->slot_count && runtime->uses[key - 1].is_plain_local) {
        bool needs_init = false;
        scope_cell_t *cell = add_cell_at_hand(scope, &runtime->uses[key - 1], key, &needs_init);
        if (cell && needs_init) {
            return init_and_list(scope, cell);
        }
        if (cell) {
            return (scope_result_t){cell->state, SCOPE_OK};
        }
    }
    return find_or_build(scope, key);
}

void *scope_peek(scope_t *scope, scope_key_t key)
{
    scope_slot_use_t *use = NULL;
    return find_use(scope, key, &use) == SCOPE_OK ? own_state(scope, use) : NULL;
}

static SCOPE_NOINLINE scope_result_t find_own_or_build(scope_t *scope, scope_slot_use_t *use)
{
    void *own = own_state(scope, use);
    return own ? (scope_result_t){own, SCOPE_OK} : build_own_state(scope, use);
}

scope_status_t scope_claim(scope_t *scope, scope_key_t key, void **state)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use_to_move(scope, key, &use);
    if (status != SCOPE_OK) {
        return status;
    }
    bool needs_init = false;
    scope_cell_t *cell = use->is_plain ? add_cell_at_hand(scope, use, key, &needs_init) : NULL;
    scope_result_t own = {NULL, SCOPE_OK};
    if (!cell) {
        own = find_own_or_build(scope, use);
    } else if (needs_init) {
        own = init_and_list(scope, cell);
    } else {
        own.pointer = cell->state;
    }
    if (state) {
        *state = own.pointer;
    }
    return (scope_status_t)own.status;
}

static SCOPE_NOINLINE scope_status_t end_dropped_cell(scope_t *scope, scope_cell_t *cell)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_store_t *store = scope->store;
    if (cell->use->swap_cells) {
        scope_store_list_moving(scope);
        move_if_current(scope, cell, cell->use->base);
    }
    store->holds++;
    scope_cell_release(runtime, store, cell);
    scope_store_let_go(runtime, store);
    return SCOPE_OK;
}

scope_status_t scope_drop(scope_t *scope, scope_key_t key)
{
    scope_slot_use_t *use = NULL;
    scope_status_t status = find_use_to_move(scope, key, &use);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_cell_t **entry = scope->store ? scope_store_search(scope->store, key) : SCOPE_NO_CELLS;
    scope_cell_t *cell = *entry;
    if (cell->key != key) {
        bool must_stay = use->kind == SCOPE_SLOT_SWAPPED || is_kept_by_root(scope, use);
        return must_stay ? SCOPE_ERROR_WRONG_KIND : SCOPE_OK;
    }
    scope_store_remove(scope, entry);
    if (!cell->is_in_store || !use->ends_simply || use->swap_cells) {
        return end_dropped_cell(scope, cell);
    }
    scope_cell_recycle(scope->runtime, cell);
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
        scope_load_cell(scope->runtime, scope_cell_seen_by(scope, use));
    }
    return status;
}
