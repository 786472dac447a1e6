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

static SCOPE_NOINLINE void move_claimed(scope_runtime_t *runtime, const scope_t *from,
                                        const scope_t *to)
{
    const scope_slot_list_t *slots = &runtime->tables->shared_moving;
    for (uint64_t claims = from->claims | to->claims; claims; claims &= claims - 1) {
        size_t i = lowest_bit(claims);
        do {
            const scope_slot_use_t *use = slots->uses[i];
            scope_cell_t *out = scope_cell_seen_by(from, use);
            scope_cell_t *in = scope_cell_seen_by(to, use);
            if (out != in) {
                use->slot->swap(out + 1, in + 1, use->context);
            }
            i += SCOPE_CLAIM_BITS;
        } while (i < slots->count);
    }
}

void scope_internal_move(scope_runtime_t *runtime, scope_t *from, scope_t *to)
{
    char *out = from->swapped;
    char *in = to->swapped;
    runtime->mode = SCOPE_MODE_SWAPPING;
    if (from->claims | to->claims) {
        move_claimed(runtime, from, to);
    }
    for (const struct scope_move *move = runtime->moves; move->swap; move++) {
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
