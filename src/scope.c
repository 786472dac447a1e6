/* The life of a scope, counted or embedded. */
#include "internal.h"

void scope_prepare(scope_runtime_t *runtime, scope_t *scope)
{
    scope_list_init(&scope->members);
    scope->runtime = runtime;
    scope->swapped = NULL;
    scope->references = 0;
    scope->entries = 0;
    scope_cells_init(scope);
}

static inline scope_status_t begin_scope(scope_runtime_t *runtime, scope_t *scope)
{
    if (runtime->tables->swapped.count ||
        (runtime->tables->inherited.count && scope_has_cells(scope_current(runtime)))) {
        scope_status_t status = scope_storage_build(runtime, scope);
        if (status != SCOPE_OK) {
            scope->runtime = NULL;
            return status;
        }
    }
    scope_internal_append(&runtime->scopes, &scope->link);
    return SCOPE_OK;
}

scope_status_t scope_init(scope_runtime_t *runtime, scope_t *scope)
{
    if (runtime->swapping) {
        return SCOPE_ERROR_IN_SWAP;
    }
    scope_prepare(runtime, scope);
    return begin_scope(runtime, scope);
}

static inline void recycle_scope(scope_runtime_t *runtime, scope_t *scope)
{
    if (runtime->spare) {
        scope_deallocate(&runtime->allocator, scope, sizeof(*scope));
    } else {
        runtime->spare = scope;
    }
}

scope_status_t scope_new(scope_runtime_t *runtime, scope_t **scope)
{
    if (runtime->swapping) {
        return SCOPE_ERROR_IN_SWAP;
    }
    scope_t *created = runtime->spare;
    runtime->spare = NULL;
    if (!created) {
        created = scope_allocate(&runtime->allocator, sizeof(*created));
        if (!created) {
            return SCOPE_ERROR_NO_MEMORY;
        }
    }
    scope_prepare(runtime, created);
    scope_status_t status = begin_scope(runtime, created);
    if (status != SCOPE_OK) {
        scope_deallocate(&runtime->allocator, created, sizeof(*created));
        return status;
    }
    created->references = 1;
    *scope = created;
    return SCOPE_OK;
}

void scope_end(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    bool counted = scope->references;
    if (!scope_list_is_empty(&scope->members)) {
        scope_forget_members(scope);
    }
    scope_internal_remove(&scope->link);
    scope->runtime = NULL;
    scope->references = 0;
    if (scope->swapped || scope_has_cells(scope)) {
        scope_storage_destroy(runtime, scope, runtime->tables->swapped.count);
    }
    if (counted) {
        recycle_scope(runtime, scope);
    }
}

static inline scope_status_t check_can_end(scope_t *scope)
{
    if (scope->runtime->swapping) {
        return SCOPE_ERROR_IN_SWAP;
    }
    bool may_be_in_use = scope->entries || scope == scope_current(scope->runtime) ||
                         !scope_list_is_empty(&scope->members);
    return may_be_in_use && scope_is_in_use(scope) ? SCOPE_ERROR_IN_USE : SCOPE_OK;
}

scope_status_t scope_release(scope_t *scope)
{
    if (scope->references == 1) {
        scope_status_t status = check_can_end(scope);
        if (status != SCOPE_OK) {
            return status;
        }
        if (scope->runtime->tables->finalized.count) {
            scope_finalize(scope);
        }
    }
    /* A finalizer may have retained it. */
    if (scope->references == 1) {
        scope_end(scope);
    } else if (scope->references) {
        scope->references--;
    }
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
