/* The life of a scope, counted or embedded. */
#include "cells.h"

/* An empty scope that counts as destroyed, which is what a longjmp out of its birth leaves. */
void scope_prepare(scope_t *scope)
{
    scope_list_init(&scope->members);
    scope->runtime = NULL;
    scope->swapped = NULL;
    scope->references = 0;
    scope->entries = 0;
    scope_cells_init(scope);
}

SCOPE_INLINE scope_status_t begin_scope(scope_runtime_t *runtime, scope_t *scope)
{
    scope_prepare(scope);
    if (runtime->moves->swap ||
        (runtime->has_inherited_slots && scope_current(runtime)->first_entry)) {
        scope_status_t status = scope_storage_build(runtime, scope);
        if (status != SCOPE_OK) {
            return status;
        }
    }
    scope_internal_enlist(runtime, scope);
    return SCOPE_OK;
}

scope_status_t scope_init(scope_runtime_t *runtime, scope_t *scope)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    return status == SCOPE_OK ? begin_scope(runtime, scope) : status;
}

static inline void recycle_scope(scope_runtime_t *runtime, scope_t *scope)
{
    if (SCOPE_UNLIKELY(runtime->spare)) {
        scope_deallocate(&runtime->allocator, scope, sizeof(*scope));
    } else {
        runtime->spare = scope;
    }
}

scope_status_t scope_internal_new(scope_runtime_t *runtime, scope_t **scope)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_t *created = runtime->spare;
    runtime->spare = NULL;
    if (!created) {
        created = scope_allocate(&runtime->allocator, sizeof(*created));
        if (!created) {
            return SCOPE_ERROR_NO_MEMORY;
        }
    }
    status = begin_scope(runtime, created);
    if (status != SCOPE_OK) {
        recycle_scope(runtime, created);
        return status;
    }
    created->references = 1;
    *scope = created;
    return SCOPE_OK;
}

/* Does not touch the scope after the first callback, which may free an embedded one. */
SCOPE_INLINE void end_idle_scope(scope_runtime_t *runtime, scope_t *scope)
{
    void *only_entry = scope->first_entry;
    scope_internal_delist(scope);
    if (scope->swapped || only_entry == SCOPE_VACANT) {
        scope_storage_destroy(runtime, scope, runtime->tables->swapped.count);
    } else if (only_entry) {
        scope_cells_init(scope);
        scope_cell_release(runtime, scope, scope_internal_cell_of(only_entry));
    }
}

void scope_end(scope_t *scope)
{
    scope_forget_members(scope);
    scope->entries = 0;
    end_idle_scope(scope->runtime, scope);
}

static inline bool can_surely_end(const scope_t *scope)
{
    return !scope_is_swapping(scope->runtime) && scope_internal_is_idle(scope);
}

static scope_status_t check_can_end(scope_t *scope)
{
    if (scope_is_swapping(scope->runtime)) {
        return SCOPE_ERROR_IN_SWAP;
    }
    return !scope_internal_is_idle(scope) && scope_is_in_use(scope) ? SCOPE_ERROR_IN_USE : SCOPE_OK;
}

static SCOPE_NOINLINE scope_status_t finalize_and_release(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_status_t status = check_can_end(scope);
    if (status == SCOPE_OK && (scope->swapped || scope->first_entry)) {
        scope_finalize(scope);
        /* A finalizer may have retained it, or left it entered in a coroutine. */
        if (scope->references > 1) {
            scope->references--;
            return SCOPE_OK;
        }
        status = check_can_end(scope);
    }
    if (status == SCOPE_OK) {
        scope_end(scope);
        recycle_scope(runtime, scope);
    }
    return status;
}

scope_status_t scope_internal_release(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    if (SCOPE_UNLIKELY(runtime->tables->finalized.count) ||
        SCOPE_UNLIKELY(!can_surely_end(scope))) {
        return finalize_and_release(scope);
    }
    end_idle_scope(runtime, scope);
    recycle_scope(runtime, scope);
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
    if (can_surely_end(scope)) {
        end_idle_scope(scope->runtime, scope);
        return SCOPE_OK;
    }
    scope_status_t status = check_can_end(scope);
    if (status == SCOPE_OK) {
        scope_end(scope);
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
