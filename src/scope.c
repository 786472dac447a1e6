/* The life of a scope, counted or embedded. */
#include "storage.h"

/* An empty scope that counts as destroyed, which is what a longjmp out of its birth leaves. */
void scope_prepare(scope_t *scope)
{
    scope_list_init(&scope->members);
    scope->runtime = NULL;
    scope->swapped = NULL;
    scope->store = NULL;
    scope->cache = SCOPE_NO_CELLS;
    scope->moving = SCOPE_NO_CELLS;
    scope->references = 0;
    scope->cache_mask = SCOPE_FIRST_CAPACITY - 1;
    scope->entries = 0;
}

SCOPE_INLINE scope_status_t build_swapped(scope_runtime_t *runtime, scope_t *scope)
{
    if (!scope_take_swapped(runtime, scope)) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    for (const struct scope_move *move = runtime->moves; move->swap; move++) {
        if (move->init && !move->init(scope->swapped + move->offset, move->context)) {
            scope_storage_destroy(runtime, scope, move);
            return SCOPE_ERROR_INIT_FAILED;
        }
    }
    return SCOPE_OK;
}

SCOPE_INLINE scope_status_t begin_scope(scope_runtime_t *runtime, scope_t *scope)
{
    scope_status_t status = runtime->moves->swap ? build_swapped(runtime, scope) : SCOPE_OK;
    if (status != SCOPE_OK) {
        return status;
    }
    scope->cache = runtime->shared_cache;
    const scope_store_t *creator = scope_current(runtime)->store;
    if (creator && !scope_inherit_cells(runtime, scope, creator)) {
        scope->cache = SCOPE_NO_CELLS;
        scope_storage_destroy(runtime, scope, runtime->moves_end);
        return SCOPE_ERROR_NO_MEMORY;
    }
    scope_internal_enlist(runtime, scope);
    return SCOPE_OK;
}

scope_status_t scope_init(scope_runtime_t *runtime, scope_t *scope)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    scope->room = NULL;
    scope_prepare(scope);
    return begin_scope(runtime, scope);
}

scope_t *scope_take_counted(scope_runtime_t *runtime)
{
    scope_t *scope = runtime->spare;
    runtime->spare = NULL;
    if (SCOPE_UNLIKELY(!scope) && (scope = scope_allocate_counted(runtime))) {
        scope_prepare(scope);
    }
    return scope;
}

void scope_free_dead_scopes(scope_runtime_t *runtime)
{
    scope_t *last_released = runtime->tables->last_released;
    if (last_released) {
        scope_checker_allow(last_released, sizeof(scope_t));
        scope_deallocate_counted(runtime, last_released);
        runtime->tables->last_released = NULL;
    }
    if (runtime->spare) {
        scope_deallocate_counted(runtime, runtime->spare);
        runtime->spare = NULL;
    }
}

/* The newest dead scope is the one to keep: it is the likeliest to be released again. */
static SCOPE_NOINLINE void replace_dead_scope(scope_runtime_t *runtime, scope_t *scope)
{
    scope_free_dead_scopes(runtime);
    if (runtime->reuses_memory) {
        runtime->spare = scope;
        return;
    }
    scope_checker_forbid(scope, sizeof(*scope));
    scope_checker_allow(&scope->references, sizeof(scope->references));
    runtime->tables->last_released = scope;
}

/* Its room has grown, or a call that waits for a callback still holds it. */
static SCOPE_NOINLINE void recycle_with_busy_room(scope_runtime_t *runtime, scope_t *scope)
{
    if (scope->room->holds > 1) {
        scope_deallocate_counted(runtime, scope);
    } else {
        scope_store_shrink(runtime, scope->room);
        replace_dead_scope(runtime, scope);
    }
}

SCOPE_INLINE void recycle_counted(scope_runtime_t *runtime, scope_t *scope)
{
    scope->references = SCOPE_RELEASED;
    if (scope->room && SCOPE_UNLIKELY(!scope_store_reset(scope->room))) {
        recycle_with_busy_room(runtime, scope);
    } else if (SCOPE_UNLIKELY(runtime->spare || (!scope->room && !runtime->reuses_memory))) {
        replace_dead_scope(runtime, scope);
    } else {
        runtime->spare = scope;
    }
}

void scope_recycle_counted(scope_runtime_t *runtime, scope_t *scope)
{
    recycle_counted(runtime, scope);
}

scope_result_t scope_internal_new(scope_runtime_t *runtime)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return (scope_result_t){NULL, status};
    }
    scope_t *created = scope_take_counted(runtime);
    if (!created) {
        return (scope_result_t){NULL, SCOPE_ERROR_NO_MEMORY};
    }
    status = begin_scope(runtime, created);
    if (status != SCOPE_OK) {
        scope_recycle_counted(runtime, created);
        return (scope_result_t){NULL, status};
    }
    created->references = 1;
    return (scope_result_t){created, SCOPE_OK};
}

/* Does not touch the scope after the first callback, which may free an embedded one. */
SCOPE_INLINE void end_idle_scope(scope_runtime_t *runtime, scope_t *scope)
{
    scope_internal_delist(runtime, scope);
    scope->references = 0;
    if (scope->swapped) {
        scope_storage_destroy(runtime, scope, runtime->moves_end);
    } else if (scope->store) {
        scope_destroy_cells(runtime, scope);
    }
}

void scope_end(scope_t *scope)
{
    scope_forget_members(scope);
    scope->entries = 0;
    end_idle_scope(scope->runtime, scope);
}

static inline bool can_surely_end(const scope_runtime_t *runtime, const scope_t *scope)
{
    return !scope_is_swapping(runtime) && scope_internal_is_idle(runtime, scope);
}

/* Makes the scope idle, if it may end. */
static SCOPE_NOINLINE scope_status_t prepare_to_end(scope_t *scope, bool finalizes)
{
    if (scope_is_swapping(scope->runtime)) {
        return SCOPE_ERROR_IN_SWAP;
    }
    if (scope_is_in_use(scope)) {
        return SCOPE_ERROR_IN_USE;
    }
    if (!finalizes) {
        scope_forget_members(scope);
        scope->entries = 0;
    }
    return SCOPE_OK;
}

scope_status_t scope_internal_release(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_status_t status = SCOPE_OK;
    if (SCOPE_UNLIKELY(runtime->has_finalizers) && (scope->swapped || scope->store)) {
        if (!can_surely_end(runtime, scope) && (status = prepare_to_end(scope, true)) != SCOPE_OK) {
            return status;
        }
        (void)scope_finalize(scope);
        /* A finalizer may have retained it, or left it entered in a coroutine. */
        if (scope->references > 1) {
            scope->references--;
            return SCOPE_OK;
        }
    }
    if (SCOPE_UNLIKELY(!can_surely_end(runtime, scope)) &&
        (status = prepare_to_end(scope, false)) != SCOPE_OK) {
        return status;
    }
    end_idle_scope(runtime, scope);
    recycle_counted(runtime, scope);
    return SCOPE_OK;
}

scope_status_t scope_destroy(scope_t *scope)
{
    if (!scope->runtime) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    if (scope->references || scope == &scope->runtime->root) {
        return SCOPE_ERROR_WRONG_KIND;
    }
    scope_status_t status =
        can_surely_end(scope->runtime, scope) ? SCOPE_OK : prepare_to_end(scope, false);
    if (status == SCOPE_OK) {
        end_idle_scope(scope->runtime, scope);
    }
    return status;
}

scope_t *scope_next(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    if (!runtime) {
        return NULL;
    }
    scope_link_t *next = scope == &runtime->root ? runtime->scopes.next : scope->link.next;
    return next == &runtime->scopes ? NULL : (scope_t *)next;
}
