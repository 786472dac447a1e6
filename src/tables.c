/* Lays out a runtime's view of the registry, in one allocation. */
#include "store.h"

#include <limits.h>

static void plan_swapped(scope_tables_t *tables, scope_slot_use_t *use, struct scope_move *move)
{
    const scope_slot_t *slot = use->slot;
    use->offset = scope_align_for(tables->swapped_size, slot->state_size);
    tables->swapped_size = use->offset + (slot->state_size ? slot->state_size : 1);
    *move =
        (struct scope_move){slot->swap, use->offset, use->context, slot->init, slot->destroy, use};
}

static void plan_cells(scope_runtime_t *runtime, scope_slot_use_t *use)
{
    const scope_slot_t *slot = use->slot;
    bool is_shared = slot->crossing == SCOPE_CROSSING_SHARED;
    bool has_heirs = is_shared || slot->kind == SCOPE_SLOT_INHERITED;
    bool is_small = slot->state_size <= SCOPE_SMALL_STATE;
    if (!is_shared) {
        /* Small state is padded, so that zeroing it takes one store and no call. */
        use->offset =
            is_small ? SCOPE_SMALL_STATE : scope_round_up(slot->state_size, alignof(scope_cell_t));
    }
    use->swap_cells = slot->deferred ? NULL : slot->swap;
    use->fits_store = is_small && !has_heirs;
    use->is_plain = !has_heirs && !slot->copy && !slot->swap;
    use->has_init = slot->init != NULL;
    use->is_plain_local = use->is_plain && slot->kind == SCOPE_SLOT_LOCAL;
    use->ends_simply = !is_shared && !slot->destroy && !slot->deferred;
    runtime->has_moving_cells |= use->swap_cells != NULL;
}

static void plan_finalizer(scope_tables_t *tables, int order)
{
    if (order < tables->first_finalize_order) {
        tables->first_finalize_order = order;
    }
    if (order > tables->last_finalize_order) {
        tables->last_finalize_order = order;
    }
}

scope_status_t scope_tables_build(scope_runtime_t *runtime, scope_registry_t *registry, void *host,
                                  bool is_lent)
{
    size_t swapped_count = 0;
    for (uint32_t i = 0; i < registry->count; i++) {
        swapped_count += registry->slots[i].kind == SCOPE_SLOT_SWAPPED;
    }
    size_t size = sizeof(scope_tables_t) + registry->count * sizeof(scope_slot_use_t) +
                  (swapped_count + 1) * sizeof(struct scope_move);
    scope_tables_t *tables = scope_allocate(&runtime->allocator, size);
    if (!tables) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    *tables = (scope_tables_t){
        .registry = scope_registry_retain(registry),
        .size = size,
        .first_finalize_order = INT_MAX,
        .last_finalize_order = INT_MIN,
        .is_lent = is_lent,
    };
    runtime->uses = (scope_slot_use_t *)(tables + 1);
    runtime->slot_count = registry->count;
    struct scope_move *move = (struct scope_move *)(runtime->uses + registry->count);
    runtime->tables = tables;
    runtime->moves = move;
    for (uint32_t i = 0; i < registry->count; i++) {
        const scope_slot_t *slot = &registry->slots[i];
        scope_slot_use_t *use = &runtime->uses[i];
        *use = (scope_slot_use_t){
            .slot = slot,
            .context = slot->context ? slot->context : host,
            .key = i + 1,
            .kind = slot->kind,
            .is_absent = is_lent && slot->crossing == SCOPE_CROSSING_STAYS,
        };
        if (use->is_absent) {
            continue;
        }
        if (slot->kind == SCOPE_SLOT_SWAPPED) {
            plan_swapped(tables, use, move++);
        } else {
            plan_cells(runtime, use);
        }
        if (slot->finalize) {
            runtime->has_finalizers = true;
            plan_finalizer(tables, slot->finalize_order);
        }
        runtime->has_inherited_slots |= slot->kind == SCOPE_SLOT_INHERITED;
    }
    *move = (struct scope_move){0};
    runtime->moves_end = move;
    scope_choose_move(runtime);
    return SCOPE_OK;
}
