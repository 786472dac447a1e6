/* Bodies of the inline calls that scope.h declares. Names with `internal` are not API. */
#ifndef SCOPE_INLINE_H
#define SCOPE_INLINE_H

#include "layout.h"

#if defined(__GNUC__)
#define SCOPE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SCOPE_INLINE static inline __attribute__((always_inline))
#else
#define SCOPE_UNLIKELY(condition) (condition)
#define SCOPE_INLINE static inline
#endif

/* Calls `body` with a constant `moves`, so that each mode gets straight code of its own. */
#define SCOPE_INTERNAL_BY_MODE(body, runtime, ...)                                                 \
    (!SCOPE_EXPECT_MOVES && (runtime)->mode == SCOPE_MODE_STILL                                    \
         ? body(runtime, false, __VA_ARGS__)                                                       \
     : SCOPE_UNLIKELY((runtime)->mode < SCOPE_MODE_STILL) ? SCOPE_ERROR_IN_SWAP                    \
                                                          : body(runtime, true, __VA_ARGS__))

SCOPE_API scope_status_t scope_internal_new(scope_runtime_t *runtime, scope_t **scope);
SCOPE_API scope_status_t scope_internal_release(scope_t *scope);
SCOPE_API void scope_internal_move(scope_runtime_t *runtime, scope_t *from, scope_t *to);
SCOPE_API scope_status_t scope_internal_get(scope_t *scope, scope_key_t key, void **state);
SCOPE_API scope_status_t scope_internal_leave(scope_member_t *member);
SCOPE_API bool scope_internal_is_resumed(const scope_runtime_t *runtime,
                                         const scope_member_t *member);

/* gcc cannot see that a member on the caller's stack is unlinked again when it leaves. */
#if defined(__GNUC__) && __GNUC__ >= 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
static inline void scope_internal_append(struct scope_link *head, struct scope_link *link)
{
    struct scope_link *last = head->previous;
    link->next = head;
    link->previous = last;
    last->next = link;
    head->previous = link;
}
#if defined(__GNUC__) && __GNUC__ >= 12
#pragma GCC diagnostic pop
#endif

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

static inline void scope_internal_enlist(scope_runtime_t *runtime, scope_t *scope)
{
    scope->runtime = runtime;
    scope_internal_append(&runtime->scopes, &scope->link);
}

static inline void scope_internal_delist(scope_t *scope)
{
    scope_internal_remove(&scope->link);
    scope->runtime = NULL;
    scope->references = 0;
}

static inline struct scope_cell *scope_internal_cell_of(void *state)
{
    return (struct scope_cell *)state - 1;
}

/* True if no stack can hold the scope. False proves nothing. */
static inline bool scope_internal_is_idle(const scope_t *scope)
{
    return !scope->entries && scope != scope->runtime->place.scope &&
           scope->members.next == &scope->members;
}

SCOPE_INLINE scope_status_t scope_internal_arrive(scope_runtime_t *runtime, bool moves,
                                                  scope_t *from, scope_t *to)
{
    if (moves && from != to) {
        scope_internal_move(runtime, from, to);
    }
    return SCOPE_OK;
}

SCOPE_INLINE scope_status_t scope_internal_go(scope_runtime_t *runtime, bool moves,
                                              struct scope_place place)
{
    scope_t *from = runtime->place.scope;
    runtime->place = place;
    return scope_internal_arrive(runtime, moves, from, place.scope);
}

/* Saves the current place, and goes to one that was saved, emptying it. */
SCOPE_INLINE scope_status_t scope_internal_trade(scope_runtime_t *runtime, bool moves,
                                                 struct scope_place *save,
                                                 struct scope_place *saved)
{
    scope_t *from = runtime->place.scope;
    scope_t *to = saved->scope;
    *save = runtime->place;
    runtime->place = *saved;
    saved->scope = NULL;
    return scope_internal_arrive(runtime, moves, from, to);
}

static inline scope_status_t scope_internal_can_continue(const scope_runtime_t *runtime,
                                                         const scope_member_t *member)
{
    if (SCOPE_UNLIKELY(!member->parked.scope)) {
        return SCOPE_ERROR_NOT_SUSPENDED;
    }
    return SCOPE_UNLIKELY(member->parked.scope->runtime != runtime) ? SCOPE_ERROR_WRONG_RUNTIME
                                                                    : SCOPE_OK;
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

static inline scope_status_t scope_new(scope_runtime_t *runtime, scope_t **scope)
{
    scope_t *spare = runtime->spare;
    if (!spare || runtime->mode != SCOPE_MODE_STILL || runtime->has_inherited_slots) {
        return scope_internal_new(runtime, scope);
    }
    runtime->spare = NULL;
    scope_internal_enlist(runtime, spare);
    spare->references = 1;
    *scope = spare;
    return SCOPE_OK;
}

static inline scope_status_t scope_release(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    if (scope->references != 1) {
        scope->references -= scope->references != 0;
        return SCOPE_OK;
    }
    if (scope->first_entry || runtime->mode != SCOPE_MODE_STILL || runtime->spare ||
        !scope_internal_is_idle(scope)) {
        return scope_internal_release(scope);
    }
    scope_internal_delist(scope);
    runtime->spare = scope;
    return SCOPE_OK;
}

static inline scope_status_t scope_get(scope_t *scope, scope_key_t key, void **state)
{
    void *entry = scope->table[key & scope->table_mask];
    if (SCOPE_UNLIKELY(scope_internal_cell_of(entry)->key != key)) {
        /* A variable of its own, so that the caller's can stay in a register. */
        void *found = NULL;
        scope_status_t status = scope_internal_get(scope, key, &found);
        *state = found;
        return status;
    }
    *state = entry;
    return SCOPE_OK;
}

SCOPE_INLINE scope_status_t scope_internal_enter(scope_runtime_t *runtime, bool moves,
                                                 scope_t *scope, scope_frame_t *frame)
{
    struct scope_place inside = {scope, &frame->before};
    if (SCOPE_UNLIKELY(scope->runtime != runtime)) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    if (SCOPE_UNLIKELY(runtime->place.outer == &frame->before)) {
        return SCOPE_ERROR_IN_USE;
    }
    frame->before = runtime->place;
    frame->entered = scope;
    scope->entries++;
    return scope_internal_go(runtime, moves, inside);
}

SCOPE_INLINE scope_status_t scope_enter(scope_runtime_t *runtime, scope_t *scope,
                                        scope_frame_t *frame)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_enter, runtime, scope, frame);
}

SCOPE_INLINE scope_status_t scope_internal_pop(scope_runtime_t *runtime, bool moves,
                                               scope_frame_t *frame)
{
    if (SCOPE_UNLIKELY(runtime->place.outer != &frame->before)) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    frame->entered->entries--;
    return scope_internal_go(runtime, moves, frame->before);
}

SCOPE_INLINE scope_status_t scope_leave(scope_runtime_t *runtime, scope_frame_t *frame)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_pop, runtime, frame);
}

SCOPE_INLINE scope_status_t scope_internal_switch(scope_runtime_t *runtime, bool moves,
                                                  scope_t *scope)
{
    struct scope_place place = {scope, runtime->place.outer};
    if (SCOPE_UNLIKELY(scope->runtime != runtime)) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    return scope_internal_go(runtime, moves, place);
}

SCOPE_INLINE scope_status_t scope_switch(scope_runtime_t *runtime, scope_t *scope)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_switch, runtime, scope);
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

static inline scope_t *scope_member_parked_scope(const scope_member_t *member)
{
    return member->parked.scope;
}

static inline uint32_t scope_entry_count(const scope_t *scope)
{
    return scope->entries;
}

static inline scope_member_t *scope_running_member(const scope_runtime_t *runtime)
{
    return runtime->running;
}

SCOPE_INLINE scope_status_t scope_internal_resume(scope_runtime_t *runtime, bool moves,
                                                  scope_member_t *member)
{
    scope_status_t status = scope_internal_can_continue(runtime, member);
    if (status != SCOPE_OK) {
        return status;
    }
    return scope_internal_trade(runtime, moves, &member->resumer, &member->parked);
}

SCOPE_INLINE scope_status_t scope_resume(scope_runtime_t *runtime, scope_member_t *member)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_resume, runtime, member);
}

SCOPE_INLINE scope_status_t scope_internal_suspend(scope_runtime_t *runtime, bool moves,
                                                   scope_member_t *member)
{
    if (SCOPE_UNLIKELY(!member->resumer.scope) ||
        (SCOPE_UNLIKELY(runtime->place.outer != &member->resumer) &&
         !scope_internal_is_resumed(runtime, member))) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    return scope_internal_trade(runtime, moves, &member->parked, &member->resumer);
}

SCOPE_INLINE scope_status_t scope_suspend(scope_runtime_t *runtime, scope_member_t *member)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_suspend, runtime, member);
}

SCOPE_INLINE scope_status_t scope_internal_transfer(scope_runtime_t *runtime, bool moves,
                                                    scope_member_t *member)
{
    /* Waiting in the current scope proves all that the check would. */
    if (!moves || member->parked.scope != runtime->place.scope) {
        scope_status_t status = scope_internal_can_continue(runtime, member);
        if (status != SCOPE_OK) {
            return status;
        }
    }
    scope_member_t *leaving = runtime->running;
    runtime->running = member;
    return scope_internal_trade(runtime, moves, &leaving->parked, &member->parked);
}

SCOPE_INLINE scope_status_t scope_transfer(scope_runtime_t *runtime, scope_member_t *member)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_transfer, runtime, member);
}

#endif
