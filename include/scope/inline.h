/* Bodies of the inline calls that scope.h declares. Names with `internal` are not API. */
#ifndef SCOPE_INLINE_H
#define SCOPE_INLINE_H

#if defined(__GNUC__)
#define SCOPE_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define SCOPE_INLINE static inline __attribute__((always_inline))
/* Keeps stores in order for a signal handler on this thread. It is no instruction. */
#define SCOPE_SIGNAL_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)
#else
#define SCOPE_UNLIKELY(condition) (condition)
#define SCOPE_INLINE static inline
#define SCOPE_SIGNAL_FENCE() ((void)0)
#endif

/* Calls `body` with a constant `moves`, so that each mode gets straight code of its own. */
#define SCOPE_INTERNAL_BY_MODE(body, runtime, ...)                                                 \
    (!SCOPE_EXPECT_MOVES && (runtime)->mode == SCOPE_MODE_STILL                                    \
         ? body(runtime, false, __VA_ARGS__)                                                       \
     : SCOPE_UNLIKELY((runtime)->mode < SCOPE_MODE_STILL) ? SCOPE_ERROR_IN_SWAP                    \
                                                          : body(runtime, true, __VA_ARGS__))

/* Returned in registers, so that the caller's variable can stay in one too. */
struct scope_result {
    void *pointer;
    uintptr_t status; /* as wide as its register, so that no padding has to be kept */
};

SCOPE_API struct scope_result scope_internal_new(scope_runtime_t *runtime);
SCOPE_API scope_status_t scope_internal_release(scope_t *scope);
SCOPE_API struct scope_result scope_internal_get(scope_t *scope, scope_key_t key);
SCOPE_API scope_status_t scope_internal_leave(scope_member_t *member);
SCOPE_API bool scope_internal_prepare_to_suspend(const scope_runtime_t *runtime,
                                                 scope_member_t *member);

/* gcc cannot see that a member on the caller's stack is unlinked again when it leaves. */
#if defined(__GNUC__) && __GNUC__ >= 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
static inline void scope_internal_append(struct scope_link *head, struct scope_link *link)
{
    struct scope_link *last = head->previous;
    link->next = head;
    last->next = link;
    link->previous = last;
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
    scope->id = 0;
    scope_internal_append(&runtime->scopes, &scope->link);
}

static inline void scope_internal_delist(const scope_runtime_t *runtime, scope_t *scope)
{
    scope_internal_remove(&scope->link);
    scope->runtime = NULL;
    scope->cache = runtime->vacant_cache;
}

/* True if no stack can hold the scope. False proves nothing. */
static inline bool scope_internal_is_idle(const scope_runtime_t *runtime, const scope_t *scope)
{
    return !scope->entries && scope != runtime->place.scope &&
           scope->members.next == &scope->members;
}

SCOPE_INLINE scope_status_t scope_internal_arrive(scope_runtime_t *runtime, bool moves,
                                                  scope_t *from, scope_t *to)
{
    if (moves && from != to) {
        runtime->move(from, to, runtime);
    }
    return SCOPE_OK;
}

SCOPE_INLINE scope_status_t scope_internal_go(scope_runtime_t *runtime, bool moves,
                                              struct scope_place place)
{
    scope_t *from = runtime->place.scope;
    SCOPE_SIGNAL_FENCE();
    runtime->place = place;
    SCOPE_SIGNAL_FENCE();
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
    SCOPE_SIGNAL_FENCE();
    runtime->place = *saved;
    SCOPE_SIGNAL_FENCE();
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
    member->parked.outer = &member->bottom.before;
    member->bottom.before.scope = NULL;
    member->bottom.before.outer = NULL;
    member->bottom.entered = NULL;
    member->noted[0] = NULL;
}

SCOPE_HOT scope_t *scope_current(const scope_runtime_t *runtime)
{
    return runtime->place.scope;
}

SCOPE_HOT scope_t *scope_root(scope_runtime_t *runtime)
{
    return &runtime->root;
}

SCOPE_HOT scope_member_t *scope_main(scope_runtime_t *runtime)
{
    return &runtime->main;
}

SCOPE_HOT scope_t *scope_retain(scope_t *scope)
{
    if (scope->references > 0) {
        scope->references++;
    }
    return scope;
}

SCOPE_HOT scope_status_t scope_new(scope_runtime_t *runtime, scope_t **scope)
{
    scope_t *spare = runtime->spare;
    if (SCOPE_UNLIKELY(!spare || runtime->mode != SCOPE_MODE_STILL ||
                       runtime->has_inherited_slots)) {
        struct scope_result created = scope_internal_new(runtime);
        if (created.status == SCOPE_OK) {
            *scope = (scope_t *)created.pointer;
        }
        return (scope_status_t)created.status;
    }
    runtime->spare = NULL;
    spare->cache = runtime->shared_cache;
    scope_internal_enlist(runtime, spare);
    spare->references = 1;
    *scope = spare;
    return SCOPE_OK;
}

SCOPE_HOT scope_status_t scope_release(scope_t *scope)
{
    if (scope->references != 1) {
        if (SCOPE_UNLIKELY(scope->references == SCOPE_RELEASED)) {
            return SCOPE_ERROR_RELEASED;
        }
        scope->references -= scope->references != 0;
        return SCOPE_OK;
    }
    scope_runtime_t *runtime = scope->runtime;
    if (scope->store || runtime->mode != SCOPE_MODE_STILL || runtime->spare ||
        !scope_internal_is_idle(runtime, scope)) {
        return scope_internal_release(scope);
    }
    scope_internal_delist(runtime, scope);
    scope->references = SCOPE_RELEASED;
    runtime->spare = scope;
    return SCOPE_OK;
}

SCOPE_HOT scope_status_t scope_get(scope_t *scope, scope_key_t key, void **state)
{
    const struct scope_cell *cell = scope->cache[key & scope->cache_mask];
    if (SCOPE_UNLIKELY(cell->key != key)) {
        struct scope_result found = scope_internal_get(scope, key);
        *state = found.pointer;
        return (scope_status_t)found.status;
    }
    *state = cell->state;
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

SCOPE_HOT scope_status_t scope_enter(scope_runtime_t *runtime, scope_t *scope, scope_frame_t *frame)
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

SCOPE_HOT scope_status_t scope_leave(scope_runtime_t *runtime, scope_frame_t *frame)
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

SCOPE_HOT scope_status_t scope_switch(scope_runtime_t *runtime, scope_t *scope)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_switch, runtime, scope);
}

SCOPE_HOT scope_mark_t scope_mark(const scope_runtime_t *runtime)
{
    scope_mark_t mark = {runtime->place, runtime->running};
    return mark;
}

SCOPE_HOT void scope_member_join(scope_member_t *member, scope_t *scope)
{
    member->scope = scope_retain(scope);
    scope_internal_park_empty(member);
    scope_internal_append(&scope->members, &member->link);
}

SCOPE_HOT scope_status_t scope_member_leave(scope_member_t *member)
{
    const scope_t *scope = member->scope;
    if (!scope) {
        return SCOPE_OK;
    }
    /* Only the main member links to nothing. */
    if (scope->references ||
        SCOPE_UNLIKELY(!member->parked.scope || !member->link.next || member->noted[0])) {
        return scope_internal_leave(member);
    }
    scope_internal_forget(member);
    return SCOPE_OK;
}

SCOPE_HOT scope_t *scope_member_scope(const scope_member_t *member)
{
    return member->scope;
}

SCOPE_HOT scope_t *scope_member_parked_scope(const scope_member_t *member)
{
    return member->parked.scope;
}

SCOPE_HOT uint32_t scope_entry_count(const scope_t *scope)
{
    return scope->entries;
}

SCOPE_HOT scope_member_t *scope_running_member(const scope_runtime_t *runtime)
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
    member->noted[0] = NULL;
    return scope_internal_trade(runtime, moves, &member->bottom.before, &member->parked);
}

SCOPE_HOT scope_status_t scope_resume(scope_runtime_t *runtime, scope_member_t *member)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_resume, runtime, member);
}

SCOPE_INLINE scope_status_t scope_internal_suspend(scope_runtime_t *runtime, bool moves,
                                                   scope_member_t *member)
{
    if (SCOPE_UNLIKELY(!member->bottom.before.scope) ||
        (SCOPE_UNLIKELY(runtime->place.outer != &member->bottom.before) &&
         !scope_internal_prepare_to_suspend(runtime, member))) {
        return SCOPE_ERROR_OUT_OF_ORDER;
    }
    return scope_internal_trade(runtime, moves, &member->parked, &member->bottom.before);
}

SCOPE_HOT scope_status_t scope_suspend(scope_runtime_t *runtime, scope_member_t *member)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_suspend, runtime, member);
}

SCOPE_INLINE scope_status_t scope_internal_hand_over(scope_runtime_t *runtime, bool moves,
                                                     scope_member_t *member)
{
    scope_t *from = runtime->place.scope;
    scope_t *to = member->parked.scope;
    scope_member_t *leaving = runtime->running;
    runtime->running = member;
    member->noted[0] = NULL;
    (void)scope_internal_trade(runtime, false, &leaving->parked, &member->parked);
    return scope_internal_arrive(runtime, moves, from, to);
}

SCOPE_INLINE scope_status_t scope_internal_transfer(scope_runtime_t *runtime, bool moves,
                                                    scope_member_t *member)
{
    /* Waiting in the current scope proves all that the check would, and nothing has to move. */
    if (moves && member->parked.scope == runtime->place.scope) {
        return scope_internal_hand_over(runtime, false, member);
    }
    scope_status_t status = scope_internal_can_continue(runtime, member);
    return status == SCOPE_OK ? scope_internal_hand_over(runtime, moves, member) : status;
}

SCOPE_HOT scope_status_t scope_transfer(scope_runtime_t *runtime, scope_member_t *member)
{
    return SCOPE_INTERNAL_BY_MODE(scope_internal_transfer, runtime, member);
}

#endif
