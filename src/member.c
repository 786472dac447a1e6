/* Membership records: ending, listing and reporting them. */
#include "internal.h"

void scope_forget_members(scope_t *scope)
{
    while (!scope_list_is_empty(&scope->members)) {
        scope_member_t *member = scope_member_next(scope, NULL);
        scope_drop_noted_frames(member);
        scope_internal_forget(member);
    }
}

static bool is_running(const scope_member_t *member)
{
    return !member->parked.scope && scope_is_on_a_stack(member);
}

scope_status_t scope_internal_leave(scope_member_t *member)
{
    scope_t *scope = member->scope;
    if (scope_is_swapping(scope->runtime)) {
        return SCOPE_ERROR_IN_SWAP;
    }
    if (member == &scope->runtime->main || is_running(member) ||
        (scope->references == 1 && scope_is_in_use(scope))) {
        return SCOPE_ERROR_IN_USE;
    }
    scope_drop_noted_frames(member);
    scope_internal_forget(member);
    return scope_release(scope);
}

scope_status_t scope_member_reset(scope_member_t *member)
{
    if (!member->scope) {
        return SCOPE_ERROR_NOT_SUSPENDED;
    }
    if (is_running(member)) {
        return SCOPE_ERROR_IN_USE;
    }
    scope_drop_noted_frames(member);
    scope_internal_park_empty(member);
    return SCOPE_OK;
}

scope_status_t scope_member_leave_frame(scope_member_t *member, scope_frame_t *frame)
{
    if (!member->parked.scope) {
        return SCOPE_ERROR_NOT_SUSPENDED;
    }
    if (member->parked.outer != &frame->before) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    frame->entered->entries--;
    member->parked = frame->before;
    member->noted[0] = NULL;
    return SCOPE_OK;
}

scope_member_t *scope_member_next(scope_t *scope, const scope_member_t *member)
{
    scope_link_t *next = member ? member->link.next : scope->members.next;
    return next == &scope->members ? NULL : (scope_member_t *)next;
}

void scope_member_visit(const scope_member_t *member, scope_visitor_t *visitor)
{
    if (!member->scope) {
        return;
    }
    visitor->scope(visitor, member->scope);
    for (const scope_place_t *place = &member->parked; place->scope; place = place->outer) {
        if (place->outer != &member->bottom.before || place->scope != member->scope) {
            visitor->scope(visitor, place->scope);
        }
    }
}
