/* Moves state between the host's globals and its scopes. */
#include "cells.h"

static unsigned lowest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned index = 0;
    for (; !(bits & 1); bits >>= 1) {
        index++;
    }
    return index;
#endif
}

SCOPE_INLINE void *shared_state(const scope_t *scope, const scope_slot_use_t *use)
{
    void *own = *scope_cells_entry(scope, use->key);
    return scope_internal_cell_of(own)->key == use->key ? own : use->base + 1;
}

SCOPE_INLINE void move_shared(const scope_slot_use_t *use, const scope_t *from, const scope_t *to)
{
    void *out = shared_state(from, use);
    void *in = shared_state(to, use);
    if (out != in) {
        use->slot->swap(out, in, use->context);
    }
}

static SCOPE_NOINLINE void move_all_claimed(const scope_slot_list_t *slots, const scope_t *from,
                                            const scope_t *to)
{
    for (uint64_t claims = from->claims | to->claims; claims; claims &= claims - 1) {
        for (size_t i = lowest_bit(claims); i < slots->count; i += SCOPE_CLAIM_BITS) {
            move_shared(slots->uses[i], from, to);
        }
    }
}

void scope_internal_move(scope_runtime_t *runtime, scope_t *from, scope_t *to)
{
    char *out = from->swapped;
    char *in = to->swapped;
    runtime->mode = SCOPE_MODE_SWAPPING;
    uint64_t claims = from->claims | to->claims;
    if (SCOPE_UNLIKELY(claims)) {
        const scope_slot_list_t *slots = &runtime->tables->shared_moving;
        if ((claims & (claims - 1)) || slots->count > SCOPE_CLAIM_BITS) {
            move_all_claimed(slots, from, to);
        } else {
            move_shared(slots->uses[lowest_bit(claims)], from, to);
        }
    }
    const struct scope_move *end = runtime->moves_end;
    for (const struct scope_move *move = runtime->moves; move != end; move++) {
        move->swap(out + move->offset, in + move->offset, move->context);
    }
    runtime->mode = SCOPE_MODE_MOVING;
}

void scope_move_cell(scope_runtime_t *runtime, scope_cell_t *out, scope_cell_t *in)
{
    signed char mode = runtime->mode;
    runtime->mode = SCOPE_MODE_SWAPPING;
    in->use->slot->swap(out + 1, in + 1, in->use->context);
    runtime->mode = mode;
}

void scope_load_cell(scope_runtime_t *runtime, scope_cell_t *cell)
{
    scope_slot_use_t *use = cell->use;
    if (use->loaded != cell) {
        scope_move_cell(runtime, use->loaded, cell);
        use->loaded = cell;
    }
}
