#include "cells.h"

static size_t shared_count_offset(const scope_slot_t *slot)
{
    return scope_round_up(slot->state_size, alignof(atomic_size_t));
}

static atomic_size_t *shared_count(const scope_slot_t *slot, void *state)
{
    return (atomic_size_t *)((char *)state + shared_count_offset(slot));
}

static void *shared_state_new(scope_registry_t *registry, const scope_slot_t *slot)
{
    void *state =
        scope_allocate(&registry->allocator, shared_count_offset(slot) + sizeof(atomic_size_t));
    if (state) {
        memset(state, 0, slot->state_size);
        atomic_init(shared_count(slot, state), 1);
    }
    return state;
}

void *scope_shared_state_retain(const scope_slot_t *slot, void *state)
{
    atomic_fetch_add_explicit(shared_count(slot, state), 1, memory_order_relaxed);
    return state;
}

void scope_shared_state_release(scope_registry_t *registry, const scope_slot_t *slot, void *state,
                                void (*destroy)(void *state, void *context), void *context)
{
    if (atomic_fetch_sub_explicit(shared_count(slot, state), 1, memory_order_acq_rel) == 1) {
        if (destroy) {
            destroy(state, context);
        }
        scope_deallocate(&registry->allocator, state,
                         shared_count_offset(slot) + sizeof(atomic_size_t));
    }
}

bool scope_cell_is_shared(const scope_cell_t *cell)
{
    const scope_slot_t *slot = cell->use->slot;
    return cell->holders > 1 ||
           (slot->crossing == SCOPE_CROSSING_SHARED &&
            atomic_load_explicit(shared_count(slot, cell->state), memory_order_relaxed) > 1);
}

/* Its state is not zeroed, nor there at all if threads share it. */
SCOPE_INLINE scope_cell_t *take_cell(scope_runtime_t *runtime, scope_slot_use_t *use)
{
    scope_cell_t *cell = use->spare;
    use->spare = NULL;
    if (SCOPE_UNLIKELY(!cell)) {
        char *block = scope_allocate(&runtime->allocator, use->offset + sizeof(*cell));
        if (!block) {
            return NULL;
        }
        cell = (scope_cell_t *)(block + use->offset);
        *cell = (scope_cell_t){.key = use->key, .state = block, .use = use};
    }
    cell->owner = NULL;
    cell->holders = 1;
    return cell;
}

scope_cell_t *scope_cell_allocate(scope_runtime_t *runtime, scope_slot_use_t *use)
{
    scope_cell_t *cell = take_cell(runtime, use);
    if (!cell) {
        return NULL;
    }
    if (use->offset == SCOPE_SMALL_STATE) {
        memset(cell->state, 0, SCOPE_SMALL_STATE);
    } else if (use->slot->crossing != SCOPE_CROSSING_SHARED) {
        memset(cell->state, 0, use->offset);
    } else if (!(cell->state = shared_state_new(runtime->tables->registry, use->slot))) {
        scope_cell_recycle(runtime, cell);
        return NULL;
    }
    return cell;
}

void scope_cell_deallocate(scope_runtime_t *runtime, scope_cell_t *cell)
{
    size_t offset = cell->use->offset;
    scope_deallocate(&runtime->allocator, (char *)cell - offset, offset + sizeof(*cell));
}

SCOPE_NOINLINE void scope_cell_destroy_state(scope_runtime_t *runtime, scope_cell_t *cell)
{
    const scope_slot_use_t *use = cell->use;
    if (SCOPE_UNLIKELY(cell == use->loaded)) {
        scope_load_cell(runtime, use->base);
    }
    if (use->slot->destroy) {
        use->slot->destroy(cell->state, use->context);
    }
}

void scope_cell_end(scope_runtime_t *runtime, scope_cell_t *cell, bool is_built)
{
    const scope_slot_use_t *use = cell->use;
    const scope_slot_t *slot = use->slot;
    if (SCOPE_UNLIKELY(slot->crossing == SCOPE_CROSSING_SHARED)) {
        scope_shared_state_release(runtime->tables->registry, slot, cell->state,
                                   is_built ? slot->destroy : NULL, use->context);
    } else if (is_built) {
        scope_cell_destroy_state(runtime, cell);
    }
    scope_cell_recycle(runtime, cell);
}

bool scope_copy_state(scope_runtime_t *runtime, const scope_slot_use_t *use, void *state,
                      const void *from)
{
    if (!use->slot->copy) {
        memcpy(state, from, use->slot->state_size); // NOLINT: it has no `swap`, so `from` is set
        return true;
    }
    /* So that the callback can neither move nor end what it is copying. */
    signed char mode = runtime->mode;
    runtime->mode = SCOPE_MODE_SWAPPING;
    bool is_copied = use->slot->copy(state, from, use->context);
    runtime->mode = mode;
    return is_copied;
}

scope_status_t scope_cell_cross(scope_runtime_t *runtime, scope_slot_use_t *use, void *from,
                                scope_cell_t **crossed)
{
    bool is_shared = use->slot->crossing == SCOPE_CROSSING_SHARED;
    scope_cell_t *cell = is_shared ? take_cell(runtime, use) : scope_cell_allocate(runtime, use);
    if (!cell) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    if (is_shared) {
        cell->state = scope_shared_state_retain(use->slot, from);
    } else if (!scope_copy_state(runtime, use, cell->state, from)) {
        scope_cell_recycle(runtime, cell);
        return SCOPE_ERROR_INIT_FAILED;
    }
    *crossed = cell;
    return SCOPE_OK;
}
