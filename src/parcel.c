/* Scopes on their way from one runtime to another. */
#include "cells.h"

/* A scope in a parcel has no runtime, and its link's `next` leads to the one packed before it. */
struct scope_parcel {
    scope_registry_t *registry;
    scope_allocator_t allocator;
    scope_t *last_packed;
};

/* A cell that a remaining scope holds too, and what the packed ones get instead, if anything. */
typedef struct cell_split {
    scope_cell_t *old;
    scope_cell_t *replacement;
} cell_split_t;

typedef struct packing {
    scope_runtime_t *runtime;
    scope_t *last_packed;
    /* The frames and resumed members that lead into the packed scopes, less those on the packed
     * stacks. Unless this is 0, a remaining stack may hold one of the scopes. */
    size_t ways_in;
    size_t shared_cells; /* how often they hold a cell that has several holders */
    cell_split_t *splits;
    size_t split_count;
} packing_t;

static scope_t *packed_before(const scope_t *scope)
{
    return (scope_t *)scope->link.next;
}

static bool gather(packing_t *packing, scope_t *scope);

static bool gather_stack(packing_t *packing, const scope_member_t *member)
{
    for (const scope_place_t *place = &member->parked; place->scope; place = place->outer) {
        const scope_frame_t *frame = scope_frame_of(place);
        scope_t *entered = frame->entered;
        if (!entered) {
            entered =
                ((const scope_member_t *)((const char *)frame - offsetof(scope_member_t, bottom)))
                    ->scope;
        }
        packing->ways_in -= frame != &member->bottom;
        if (!gather(packing, place->scope) || !gather(packing, entered)) {
            return false;
        }
    }
    return true;
}

/* Takes the scope out of the runtime, and those on its members' stacks. False at the root. */
static bool gather(packing_t *packing, scope_t *scope)
{
    if (!scope->runtime) {
        return true;
    }
    if (scope == &packing->runtime->root || scope == scope_current(packing->runtime)) {
        return false;
    }
    scope_internal_remove(&scope->link);
    scope->link.next = (scope_link_t *)packing->last_packed;
    scope->runtime = NULL;
    packing->last_packed = scope;
    packing->ways_in += scope->entries;
    for (scope_cell_t **entry = scope_cells(scope); *entry != SCOPE_NO_CELL; entry++) {
        packing->shared_cells += (*entry)->holders > 1;
    }
    for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
        packing->ways_in += !member->parked.scope;
        if (!gather_stack(packing, member)) {
            return false;
        }
    }
    return true;
}

/* In reverse order of removal, each link's `previous` is still where it belongs. */
static void put_back(packing_t *packing)
{
    for (scope_t *scope = packing->last_packed, *before = NULL; scope; scope = before) {
        before = packed_before(scope);
        scope_internal_append(scope->link.previous->next, &scope->link);
        scope->runtime = packing->runtime;
    }
}

static bool is_any_on_a_remaining_stack(const packing_t *packing)
{
    for (scope_t *scope = packing->last_packed; scope && packing->ways_in;
         scope = packed_before(scope)) {
        if (scope_is_entered_in(packing->runtime, scope)) {
            return true;
        }
    }
    return false;
}

static const cell_split_t *split_of(const packing_t *packing, const scope_cell_t *cell)
{
    for (size_t i = 0; i < packing->split_count; i++) {
        if (packing->splits[i].old == cell) {
            return &packing->splits[i];
        }
    }
    return NULL;
}

static scope_status_t plan_split(packing_t *packing, scope_cell_t *cell)
{
    uint32_t packed_holders = 0;
    bool is_owner_packed = false;
    for (const scope_t *scope = packing->last_packed; scope; scope = packed_before(scope)) {
        packed_holders += scope_store_find(scope, cell->use->key) == cell;
        is_owner_packed |= cell->owner && cell->owner == scope->store;
    }
    if (packed_holders == cell->holders) {
        return SCOPE_OK;
    }
    cell_split_t split = {cell, NULL};
    scope_status_t status = is_owner_packed ? SCOPE_ERROR_IN_USE : SCOPE_OK;
    if (cell->use->slot->crossing != SCOPE_CROSSING_STAYS) {
        void *from = scope_cell_source(packing->runtime, cell);
        status = scope_cell_cross(packing->runtime, cell->use, from, &split.replacement);
    }
    if (status == SCOPE_OK) {
        packing->splits[packing->split_count++] = split;
    }
    return status;
}

static scope_status_t plan_splits(packing_t *packing)
{
    size_t size = packing->shared_cells * sizeof(cell_split_t);
    if (!size) {
        return SCOPE_OK;
    }
    packing->splits = scope_allocate(&packing->runtime->allocator, size);
    scope_status_t status = packing->splits ? SCOPE_OK : SCOPE_ERROR_NO_MEMORY;
    for (const scope_t *scope = packing->last_packed; scope; scope = packed_before(scope)) {
        for (scope_cell_t **entry = scope_cells(scope);
             status == SCOPE_OK && *entry != SCOPE_NO_CELL; entry++) {
            scope_cell_t *cell = *entry;
            if (cell->holders > 1 && !split_of(packing, cell)) {
                status = plan_split(packing, cell);
            }
        }
    }
    return status;
}

/* Each replacement was made with one holder, which is the plan. */
static void end_splits(packing_t *packing)
{
    for (size_t i = 0; i < packing->split_count; i++) {
        scope_cell_t *replacement = packing->splits[i].replacement;
        if (replacement && --replacement->holders == 0) {
            scope_cell_end(packing->runtime, replacement, true);
        }
    }
    if (packing->splits) {
        scope_deallocate(&packing->runtime->allocator, packing->splits,
                         packing->shared_cells * sizeof(cell_split_t));
    }
}

/* Leaves the scope with no cell that the runtime, or a scope in it, refers to. */
static void separate_cells(const packing_t *packing, scope_t *scope)
{
    for (size_t i = scope_cell_count(scope); i-- > 0;) {
        scope_cell_t **entry = &scope->store->cells[i];
        scope_cell_t *cell = *entry;
        const cell_split_t *split = split_of(packing, cell);
        if (!split) {
            if (cell == cell->use->loaded) {
                scope_load_cell(packing->runtime, cell->use->base);
            }
            continue;
        }
        if (split->replacement) {
            split->replacement->holders++;
            split->replacement->owner =
                cell->owner == scope->store ? scope->store : split->replacement->owner;
            scope_store_replace(scope, entry, split->replacement);
        } else {
            scope_store_remove(scope, entry);
        }
        scope_cell_release(packing->runtime, scope->store, cell);
    }
    if (scope->store && packing->runtime->has_moving_cells) {
        scope_store_list_moving(scope);
    }
    if (scope->store) {
        scope_cache_clear(scope->cache, (size_t)scope->cache_mask + 1);
    } else {
        scope->cache = SCOPE_NO_CELLS;
    }
}

scope_status_t scope_pack(scope_t *scope, scope_parcel_t **parcel)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_status_t status = scope_check_runtime(runtime);
    if (status != SCOPE_OK || runtime->tables->is_lent) {
        return status == SCOPE_OK ? SCOPE_ERROR_WRONG_RUNTIME : status;
    }
    scope_parcel_t *created = scope_allocate(&runtime->allocator, sizeof(*created));
    if (!created) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    packing_t packing = {.runtime = runtime};
    bool can_leave = gather(&packing, scope) && !is_any_on_a_remaining_stack(&packing);
    status = can_leave ? plan_splits(&packing) : SCOPE_ERROR_IN_USE;
    if (status == SCOPE_OK) {
        for (scope_t *packed = packing.last_packed; packed; packed = packed_before(packed)) {
            separate_cells(&packing, packed);
        }
        *created = (scope_parcel_t){scope_registry_retain(runtime->tables->registry),
                                    runtime->allocator, packing.last_packed};
        *parcel = created;
    } else {
        put_back(&packing);
        scope_deallocate(&runtime->allocator, created, sizeof(*created));
    }
    end_splits(&packing);
    return status;
}

static bool can_adopt(const scope_runtime_t *runtime, const scope_parcel_t *parcel)
{
    return runtime->tables->registry == parcel->registry && !runtime->tables->is_lent &&
           runtime->allocator.release == parcel->allocator.release &&
           runtime->allocator.context == parcel->allocator.context;
}

scope_status_t scope_unpack(scope_runtime_t *runtime, scope_parcel_t *parcel)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK || !can_adopt(runtime, parcel)) {
        return status == SCOPE_OK ? SCOPE_ERROR_WRONG_RUNTIME : status;
    }
    for (scope_t *scope = parcel->last_packed, *before = NULL; scope; scope = before) {
        before = packed_before(scope);
        for (scope_cell_t **entry = scope_cells(scope); *entry != SCOPE_NO_CELL; entry++) {
            scope_cell_t *cell = *entry;
            cell->use = &runtime->uses[cell->key - 1];
        }
        if (!scope->store) {
            scope->cache = runtime->shared_cache;
        }
        scope->runtime = runtime;
        scope_internal_append(&runtime->scopes, &scope->link);
    }
    scope_registry_free(parcel->registry);
    scope_deallocate(&runtime->allocator, parcel, sizeof(*parcel));
    return SCOPE_OK;
}
