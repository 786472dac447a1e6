/* Questions that take a walk over scope stacks. Only misuse and recovery get here. */
#include "internal.h"

typedef bool place_test_t(const scope_place_t *place, const void *wanted);

static bool is_in_scope(const scope_place_t *place, const void *scope)
{
    return place->scope == scope;
}

static bool is_bottom_of(const scope_place_t *place, const void *member)
{
    return place->outer == &((const scope_member_t *)member)->resumer;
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

/* Skips the stacks of the suspended members of `ignored`. */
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
        }
    }
    return false;
}

static bool has_running_member(scope_t *scope)
{
    for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
        if (!member->parked.scope) {
            return true;
        }
    }
    return false;
}

/* Its own suspended members do not count: they end with it. */
bool scope_is_in_use(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    return scope == scope_current(runtime) || ((scope->entries || has_running_member(scope)) &&
                                               any_stack_has(runtime, scope, is_in_scope, scope));
}

bool scope_is_on_a_stack(const scope_member_t *member)
{
    return any_stack_has(member->scope->runtime, NULL, is_bottom_of, member);
}

bool scope_internal_is_resumed(const scope_runtime_t *runtime, const scope_member_t *member)
{
    return stack_has(&runtime->place, is_bottom_of, member);
}

scope_status_t scope_unwind(scope_runtime_t *runtime, scope_mark_t mark)
{
    if (mark.running != runtime->running) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    return SCOPE_INTERNAL_BY_MODE(scope_internal_go, runtime, mark.place);
}
