/* Moves state between the host's globals and its scopes. */
#include "cells.h"

/* Walks both scopes' moving cells in order of key. Where only one has a cell, the other shares the
 * runtime's. */
SCOPE_INLINE void swap_cells(scope_cell_t *const *outgoing, scope_cell_t *const *incoming)
{
    for (;;) {
        const scope_cell_t *out = *outgoing;
        const scope_cell_t *in = *incoming;
        const scope_slot_use_t *use = out->use;
        if (use == in->use) {
            if (!use) {
                return; /* both lists have ended */
            }
            outgoing++;
            incoming++;
            if (out != in) {
                use->swap_cells(out->state, in->state, use->context);
            }
        } else if (out->key < in->key) {
            outgoing++;
            use->swap_cells(out->state, use->base->state, use->context);
        } else {
            incoming++;
            in->use->swap_cells(in->use->base->state, in->state, in->use->context);
        }
    }
}

/* For a runtime that has swapped slots. */
SCOPE_INLINE void swap_slots(char *out, char *in, const scope_runtime_t *runtime)
{
    const struct scope_move *move = runtime->moves;
    const struct scope_move *end = runtime->moves_end;
    do {
        move->swap(out + move->offset, in + move->offset, move->context);
    } while (++move != end);
}

SCOPE_INLINE void swap_any_cells(const scope_t *from, const scope_t *to)
{
    if (from->moving != to->moving) {
        swap_cells(from->moving, to->moving);
    }
}

/* ---- The runtime's `move` is the one of these that does no more than its slots need. ---- */

static void move_everything(scope_t *from, scope_t *to, scope_runtime_t *runtime)
{
    char *out = from->swapped;
    char *in = to->swapped;
    runtime->mode = SCOPE_MODE_SWAPPING;
    swap_any_cells(from, to);
    swap_slots(out, in, runtime);
    runtime->mode = SCOPE_MODE_MOVING;
}

/* The same for a few slots, whose number is a constant: the loop would cost as much as a small
 * slot's own work. */
SCOPE_INLINE void move_with_slots(scope_t *from, scope_t *to, scope_runtime_t *runtime, int count)
{
    char *out = from->swapped;
    char *in = to->swapped;
    runtime->mode = SCOPE_MODE_SWAPPING;
    swap_any_cells(from, to);
    const struct scope_move *moves = runtime->moves;
    moves->swap(out, in, moves->context);
#pragma GCC unroll 4
    for (int i = 1; i < count; i++) {
        moves[i].swap(out + moves[i].offset, in + moves[i].offset, moves[i].context);
    }
    runtime->mode = SCOPE_MODE_MOVING;
}

#define DEFINE_MOVE(name, count)                                                                   \
    static void name(scope_t *from, scope_t *to, scope_runtime_t *runtime)                         \
    {                                                                                              \
        move_with_slots(from, to, runtime, count);                                                 \
    }
DEFINE_MOVE(move_with_two_slots, 2)
DEFINE_MOVE(move_with_three_slots, 3)
DEFINE_MOVE(move_with_four_slots, 4)

static SCOPE_NOINLINE void move_cells(scope_t *from, scope_t *to, scope_runtime_t *runtime)
{
    runtime->mode = SCOPE_MODE_SWAPPING;
    swap_cells(from->moving, to->moving);
    runtime->mode = SCOPE_MODE_MOVING;
}

static void move_any_cells(scope_t *from, scope_t *to, scope_runtime_t *runtime)
{
    if (from->moving != to->moving) {
        move_cells(from, to, runtime);
    }
}

static void move_only_slot(scope_t *from, scope_t *to, scope_runtime_t *runtime)
{
    runtime->mode = SCOPE_MODE_SWAPPING;
    runtime->moves->swap(from->swapped, to->swapped, runtime->moves->context);
    runtime->mode = SCOPE_MODE_MOVING;
}

static void move_and_tell(scope_t *from, scope_t *to, scope_runtime_t *runtime)
{
    runtime->mode = SCOPE_MODE_SWAPPING;
    swap_any_cells(from, to);
    if (runtime->moves != runtime->moves_end) {
        swap_slots(from->swapped, to->swapped, runtime);
    }
    for (scope_observer_t *observer = runtime->tables->observers; observer;
         observer = observer->next) {
        observer->switched(observer, from, to);
    }
    runtime->mode = SCOPE_MODE_MOVING;
}

void scope_choose_move(scope_runtime_t *runtime)
{
    const scope_tables_t *tables = runtime->tables;
    ptrdiff_t swapped = runtime->moves_end - runtime->moves;
    if (tables->observers) {
        runtime->move = move_and_tell;
    } else if (!swapped) {
        runtime->move = move_any_cells;
    } else if (swapped == 1 && !runtime->has_moving_cells) {
        runtime->move = move_only_slot;
    } else {
        runtime->move = swapped == 2   ? move_with_two_slots
                        : swapped == 3 ? move_with_three_slots
                        : swapped == 4 ? move_with_four_slots
                                       : move_everything;
    }
    /* The inline calls reuse memory only in a still runtime. */
    bool is_still =
        !swapped && !runtime->has_moving_cells && !tables->observers && runtime->reuses_memory;
    runtime->mode = is_still ? SCOPE_MODE_STILL : SCOPE_MODE_MOVING;
}

void scope_move_cell(scope_runtime_t *runtime, scope_cell_t *out, scope_cell_t *in)
{
    signed char mode = runtime->mode;
    runtime->mode = SCOPE_MODE_SWAPPING;
    in->use->slot->swap(out->state, in->state, in->use->context);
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
