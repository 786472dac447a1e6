/* Lays out a runtime's view of the registry, in one allocation. */
#include "internal.h"

#include <stdalign.h>

enum { SLOT_LIST_COUNT = 4 };

/* An object's alignment divides its size, so small state need not be padded to the maximum. */
static size_t align_for(size_t offset, size_t size)
{
    size_t alignment = alignof(max_align_t);
    while (size % alignment) {
        alignment /= 2;
    }
    return (offset + alignment - 1) / alignment * alignment;
}

static void list_use(scope_slot_list_t *list, scope_slot_use_t *use)
{
    list->uses[list->count++] = use;
}

/* The list is run from its end. */
static void list_finalized(scope_slot_list_t *list, scope_slot_use_t *use)
{
    uint32_t i = list->count++;
    for (; i && list->uses[i - 1]->slot->finalize_order < use->slot->finalize_order; i--) {
        list->uses[i] = list->uses[i - 1];
    }
    list->uses[i] = use;
}

static void sort_into_lists(scope_tables_t *tables, scope_slot_use_t *use, struct scope_move *moves)
{
    const scope_slot_t *slot = use->slot;
    if (slot->kind == SCOPE_SLOT_SWAPPED) {
        use->offset = align_for(tables->swapped_size, slot->state_size);
        tables->swapped_size = use->offset + (slot->state_size ? slot->state_size : 1);
        moves[tables->swapped.count] =
            (struct scope_move){slot->swap, use->offset, use->context, slot->init, slot->destroy};
        list_use(&tables->swapped, use);
    } else if (slot->swap && !slot->deferred) {
        use->claim_bit = UINT64_C(1) << (tables->shared_moving.count % SCOPE_CLAIM_BITS);
        list_use(&tables->shared_moving, use);
    }
    if (slot->kind == SCOPE_SLOT_INHERITED) {
        list_use(&tables->inherited, use);
    }
    if (slot->finalize) {
        list_finalized(&tables->finalized, use);
    }
}

scope_status_t scope_tables_build(scope_runtime_t *runtime, const scope_registry_t *registry,
                                  void *host)
{
    size_t count = registry->count;
    size_t size = sizeof(scope_tables_t) + count * sizeof(scope_slot_use_t) +
                  (count + 1) * sizeof(struct scope_move) +
                  SLOT_LIST_COUNT * count * sizeof(scope_slot_use_t *);
    scope_tables_t *tables = scope_allocate(&runtime->allocator, size);
    if (!tables) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    struct scope_move *moves = (struct scope_move *)(tables->uses + count);
    scope_slot_use_t **lists = (scope_slot_use_t **)(moves + count + 1);
    *tables = (scope_tables_t){
        .size = size,
        .swapped.uses = lists,
        .shared_moving.uses = lists + count,
        .inherited.uses = lists + 2 * count,
        .finalized.uses = lists + 3 * count,
        .count = registry->count,
    };
    for (uint32_t i = 0; i < registry->count; i++) {
        const scope_slot_t *slot = &registry->slots[i];
        tables->uses[i] = (scope_slot_use_t){
            .slot = slot,
            .context = slot->context ? slot->context : host,
            .key = i + 1,
        };
        sort_into_lists(tables, &tables->uses[i], moves);
    }
    moves[tables->swapped.count] = (struct scope_move){0};

    runtime->tables = tables;
    runtime->moves = moves;
    runtime->moves_end = moves + tables->swapped.count;
    bool has_moving_slots = tables->swapped.count || tables->shared_moving.count;
    runtime->mode = has_moving_slots ? SCOPE_MODE_MOVING : SCOPE_MODE_STILL;
    runtime->has_inherited_slots = tables->inherited.count;
    return SCOPE_OK;
}
