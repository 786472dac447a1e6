/* Bodies of the inline calls that scope.h declares. Names with `internal` are not API. */
#ifndef SCOPE_INLINE_H
#define SCOPE_INLINE_H

#include "layout.h"

#if defined(__GNUC__)
#define SCOPE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define SCOPE_UNLIKELY(condition) (condition)
#endif

SCOPE_API void scope_internal_move(scope_runtime_t *runtime, scope_t *from, scope_t *to);
SCOPE_API scope_status_t scope_internal_get(scope_t *scope, scope_key_t key, void **state);
SCOPE_API scope_status_t scope_internal_leave(scope_member_t *member);
SCOPE_API bool scope_internal_is_resumed(const scope_runtime_t *runtime,
                                         const scope_member_t *member);

static inline void scope_internal_append(struct scope_link *head, struct scope_link *link)
{
    struct scope_link *last = head->previous;
    link->next = head;
    link->previous = last;
    last->next = link;
    head->previous = link;
}

static inline void scope_internal_remove(struct scope_link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

static inline void scope_internal_forget(scope_member_t *member)
{
    scope_internal_remove(&member->link);
    member->scope = NULL;
    member->parked.scope = NULL;
}

static inline void scope_internal_go(scope_runtime_t *runtime, struct scope_place place)
{
    scope_t *from = runtime->place.scope;
    runtime->place = place;
    if (runtime->has_moving_slots && from != place.scope) {
        scope_internal_move(runtime, from, place.scope);
    }
}

static inline scope_status_t scope_internal_can_enter(const scope_runtime_t *runtime,
                                                      const scope_t *scope)
{
    if (SCOPE_UNLIKELY(runtime->swapping)) {
        return SCOPE_ERROR_IN_SWAP;
    }
    return SCOPE_UNLIKELY(scope->runtime != runtime) ? SCOPE_ERROR_WRONG_RUNTIME : SCOPE_OK;
}

static inline scope_status_t scope_internal_can_continue(const scope_runtime_t *runtime,
                                                         const scope_member_t *member)
{
    if (SCOPE_UNLIKELY(!member->parked.scope)) {
        return SCOPE_ERROR_NOT_SUSPENDED;
    }
    return scope_internal_can_enter(runtime, member->parked.scope);
}

static inline void scope_internal_continue(scope_runtime_t *runtime, scope_member_t *member)
{
    struct scope_place place = member->parked;
    member->parked.scope = NULL;
    scope_internal_go(runtime, place);
}

static inline void scope_internal_park_empty(scope_member_t *member)
{
    member->parked.scope = member->scope;
    member->parked.outer = &member->resumer;
    member->resumer.scope = NULL;
    member->resumer.outer = NULL;
}

static inline scope_t *scope_current(const scope_runtime_t *runtime)
{
    return runtime->place.scope;
}

static inline scope_t *scope_root(scope_runtime_t *runtime)
{
    return &runtime->root;
}

static inline scope_member_t *scope_main(scope_runtime_t *runtime)
{
    return &runtime->main;
}

static inline scope_t *scope_retain(scope_t *scope)
{
    if (scope->references) {
        scope->references++;
    }
    return scope;
}

static inline scope_status_t scope_get(scope_t *scope, scope_key_t key, void **state)
{
    struct scope_cell *cell = scope->cells[key & scope->cell_mask];
    if (SCOPE_UNLIKELY(cell->key != key)) {
        /* A variable of its own, so that the caller's can stay in a register. */
        void *found = NULL;
        scope_status_t status = scope_internal_get(scope, key, &found);
        *state = found;
        return status;
    }
    *state = cell + 1;
    return SCOPE_OK;
}

static inline scope_status_t scope_enter(scope_runtime_t *runtime, scope_t *scope,
                                         scope_frame_t *frame)
{
    struct scope_place inside = {scope, &frame->before};
    scope_status_t status = scope_internal_can_enter(runtime, scope);
    if (status != SCOPE_OK) {
        return status;
    }
    if (SCOPE_UNLIKELY(runtime->place.outer == &frame->before)) {
        return SCOPE_ERROR_IN_USE;
    }
    frame->before = runtime->place;
    frame->entered = scope;
    scope->entries++;
    scope_internal_go(runtime, inside);
    return SCOPE_OK;
}

static inline scope_status_t scope_leave(scope_runtime_t *runtime, scope_frame_t *frame)
{
    if (SCOPE_UNLIKELY(runtime->swapping)) {
        return SCOPE_ERROR_IN_SWAP;
    }
    if (SCOPE_UNLIKELY(runtime->place.outer != &frame->before)) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    frame->entered->entries--;
    scope_internal_go(runtime, frame->before);
    return SCOPE_OK;
}

static inline scope_status_t scope_switch(scope_runtime_t *runtime, scope_t *scope)
{
    struct scope_place place = {scope, runtime->place.outer};
    scope_status_t status = scope_internal_can_enter(runtime, scope);
    if (status == SCOPE_OK) {
        scope_internal_go(runtime, place);
    }
    return status;
}

static inline scope_mark_t scope_mark(const scope_runtime_t *runtime)
{
    scope_mark_t mark = {runtime->place, runtime->running};
    return mark;
}

static inline void scope_member_join(scope_member_t *member, scope_t *scope)
{
    member->scope = scope_retain(scope);
    scope_internal_park_empty(member);
    scope_internal_append(&scope->members, &member->link);
}

static inline scope_status_t scope_member_leave(scope_member_t *member)
{
    const scope_t *scope = member->scope;
    if (!scope) {
        return SCOPE_OK;
    }
    /* Only the main member links to nothing. */
    if (scope->references || SCOPE_UNLIKELY(!member->parked.scope || !member->link.next)) {
        return scope_internal_leave(member);
    }
    scope_internal_forget(member);
    return SCOPE_OK;
}

static inline scope_t *scope_member_scope(const scope_member_t *member)
{
    return member->scope;
}

static inline scope_status_t scope_resume(scope_runtime_t *runtime, scope_member_t *member)
{
    scope_status_t status = scope_internal_can_continue(runtime, member);
    if (status == SCOPE_OK) {
        member->resumer = runtime->place;
        scope_internal_continue(runtime, member);
    }
    return status;
}

static inline scope_status_t scope_suspend(scope_runtime_t *runtime, scope_member_t *member)
{
    struct scope_place resumer = member->resumer;
    if (SCOPE_UNLIKELY(runtime->swapping)) {
        return SCOPE_ERROR_IN_SWAP;
    }
    if (SCOPE_UNLIKELY(!resumer.scope) ||
        (SCOPE_UNLIKELY(runtime->place.outer != &member->resumer) &&
         !scope_internal_is_resumed(runtime, member))) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    member->parked = runtime->place;
    member->resumer.scope = NULL;
    scope_internal_go(runtime, resumer);
    return SCOPE_OK;
}

static inline scope_status_t scope_transfer(scope_runtime_t *runtime, scope_member_t *member)
{
    scope_status_t status = scope_internal_can_continue(runtime, member);
    if (status == SCOPE_OK) {
        runtime->running->parked = runtime->place;
        runtime->running = member;
        scope_internal_continue(runtime, member);
    }
    return status;
}

#endif
