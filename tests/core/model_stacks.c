#include "model.h"

#include <stdlib.h>

levels_t running;
model_member_t members[MEMBER_COUNT];
int frame_count;
static unsigned serial;

void stacks_start(void)
{
    for (int i = 0; i < MEMBER_COUNT; i++) {
        members[i] = (model_member_t){.scope = i ? NONE : 0};
    }
    running = (levels_t){.at = {{.serial = ++serial}}, .depth = 1};
}

void push_frame(int scope, scope_frame_t *frame)
{
    running.at[running.depth++] = (level_t){scope, NONE, frame, ++serial};
    frame_count++;
}

void cut_stack(levels_t *stack, int depth)
{
    while (stack->depth > depth) {
        scope_frame_t *frame = stack->at[--stack->depth].frame;
        frame_count -= frame != NULL;
        free(frame);
    }
}

void move_levels(levels_t *from, int depth, levels_t *to)
{
    for (int i = depth; i < from->depth; i++) {
        to->at[to->depth++] = from->at[i];
    }
    from->depth = depth;
}

void park_empty(int member)
{
    levels_t *parked = &members[member].parked;
    cut_stack(parked, 0);
    parked->at[parked->depth++] = (level_t){members[member].scope, member, NULL, ++serial};
}

int depth_of_member(const levels_t *stack, int member)
{
    for (int i = 0; i < stack->depth; i++) {
        if (stack->at[i].member == member) {
            return i;
        }
    }
    return NONE;
}

bool is_on_a_stack(int member)
{
    bool found = depth_of_member(&running, member) != NONE;
    for (int i = 0; i < MEMBER_COUNT; i++) {
        found |= i != member && depth_of_member(&members[i].parked, member) != NONE;
    }
    return found;
}

static bool has_scope(const levels_t *stack, int scope)
{
    bool found = false;
    for (int i = 0; i < stack->depth; i++) {
        found |= stack->at[i].scope == scope;
    }
    return found;
}

bool is_in_use(int scope)
{
    bool found = has_scope(&running, scope);
    for (int i = 0; i < MEMBER_COUNT; i++) {
        found |= members[i].scope != scope && has_scope(&members[i].parked, scope);
    }
    return found;
}

int current(void)
{
    return running.at[running.depth - 1].scope;
}
