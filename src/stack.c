/* Questions that take a walk over scope stacks. */
#include "internal.h"

typedef bool place_test_t(const scope_place_t *place, const void *wanted);

static bool is_in_scope(const scope_place_t *place, const void *scope)
{
    /* The two differ after a scope_switch(). */
    return place->scope == scope || scope_frame_of(place)->entered == scope;
}

static bool is_bottom_of(const scope_place_t *place, const void *member)
{
    return scope_frame_of(place) == &((const scope_member_t *)member)->bottom;
}

static bool stack_has(const scope_place_t *place, place_test_t *test, const void *wanted)
{
    for (; place->scope; place = place->outer) {
        if (test(place, wanted)) {
            return true;
        }
    }
    return false;
}

void scope_note_frames(scope_member_t *member, const scope_place_t *top)
{
    size_t count = 0;
    for (; count < SCOPE_NOTED_FRAMES && !is_bottom_of(top, member); top = top->outer) {
        member->noted[count] = scope_frame_of(top)->entered;
        count += member->noted[count] != NULL;
    }
    if (count < SCOPE_NOTED_FRAMES) {
        member->noted[count] = NULL;
    }
}

void scope_drop_noted_frames(scope_member_t *member)
{
    for (size_t i = 0; i < SCOPE_NOTED_FRAMES && member->noted[i]; i++) {
        member->noted[i]->entries--;
    }
    member->noted[0] = NULL;
}

/* Skips the stacks of the suspended members of `ignored`. It notes the frames of the others on the
 * way, so that cancelling them all takes no further search. */
static bool any_stack_has(scope_runtime_t *runtime, const scope_t *ignored, place_test_t *test,
                          const void *wanted)
{
    if (stack_has(&runtime->place, test, wanted) ||
        stack_has(&runtime->main.parked, test, wanted)) {
        return true;
    }
    for (scope_t *scope = &runtime->root; scope; scope = scope_next(scope)) {
        scope_member_t *member = NULL;
        while (scope != ignored && (member = scope_member_next(scope, member))) {
            if (stack_has(&member->parked, test, wanted)) {
                return true;
            }
            if (member->parked.scope) {
                scope_note_frames(member, &member->parked);
            }
        }
    }
    return false;
}

/* False if its own suspended members account for everything that has entered it. */
static bool may_be_on_another_stack(scope_t *scope)
{
    uint32_t own_entries = 0;
    for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
        if (!member->parked.scope) {
            return true;
        }
        for (size_t i = 0; i < SCOPE_NOTED_FRAMES && member->noted[i]; i++) {
            own_entries += member->noted[i] == scope;
        }
    }
    return scope->entries != own_entries;
}

/* Its own suspended members do not count: they end with it. */
bool scope_is_in_use(scope_t *scope)
{
    return scope == scope_current(scope->runtime) ||
           (may_be_on_another_stack(scope) && scope_is_entered_in(scope->runtime, scope));
}

bool scope_is_entered_in(scope_runtime_t *runtime, const scope_t *scope)
{
    return any_stack_has(runtime, scope, is_in_scope, scope);
}

bool scope_is_on_a_stack(const scope_member_t *member)
{
    return any_stack_has(member->scope->runtime, NULL, is_bottom_of, member);
}

bool scope_internal_prepare_to_suspend(const scope_runtime_t *runtime, scope_member_t *member)
{
    if (!stack_has(&runtime->place, is_bottom_of, member)) {
        return false;
    }
    scope_note_frames(member, &runtime->place);
    return true;
}

scope_status_t scope_unwind(scope_runtime_t *runtime, scope_mark_t mark)
{
    if (mark.running != runtime->running) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    return SCOPE_INTERNAL_BY_MODE(scope_internal_go, runtime, mark.place);
}
