/* The life of a scope, counted or embedded. */
#include "internal.h"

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

static inline bool is_born_with_state(const scope_runtime_t *runtime)
{
    return runtime->moves->swap ||
           (runtime->tables->inherited.count && scope_has_cells(scope_current(runtime)));
}

static inline bool has_state(const scope_t *scope)
{
    return scope->swapped || scope_has_cells(scope);
}

static inline void enlist_scope(scope_runtime_t *runtime, scope_t *scope)
{
    scope->runtime = runtime;
    scope_internal_append(&runtime->scopes, &scope->link);
}

scope_status_t scope_init(scope_runtime_t *runtime, scope_t *scope)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_prepare(scope);
    if (is_born_with_state(runtime)) {
        status = scope_storage_build(runtime, scope);
    }
    if (status == SCOPE_OK) {
        enlist_scope(runtime, scope);
    }
    return status;
}

static inline void recycle_scope(scope_runtime_t *runtime, scope_t *scope)
{
    if (runtime->spare) {
        scope_deallocate(&runtime->allocator, scope, sizeof(*scope));
    } else {
        runtime->spare = scope;
    }
}

static SCOPE_NOINLINE scope_status_t build_counted_scope(scope_runtime_t *runtime, scope_t **scope)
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
    status = scope_init(runtime, created);
    if (status != SCOPE_OK) {
        recycle_scope(runtime, created);
        return status;
    }
    created->references = 1;
    *scope = created;
    return SCOPE_OK;
}

scope_status_t scope_new(scope_runtime_t *runtime, scope_t **scope)
{
    /* A spare is as scope_prepare() leaves it, and only a live runtime has one. */
    scope_t *created = runtime->spare;
    if (!created || runtime->swapping || is_born_with_state(runtime)) {
        return build_counted_scope(runtime, scope);
    }
    runtime->spare = NULL;
    enlist_scope(runtime, created);
    created->references = 1;
    *scope = created;
    return SCOPE_OK;
}

static inline void delist_scope(scope_t *scope)
{
    scope_internal_remove(&scope->link);
    scope->runtime = NULL;
    scope->references = 0;
}

/* Does not touch the scope after the first callback, which may free an embedded one. */
void scope_end(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    if (!scope_list_is_empty(&scope->members)) {
        scope_forget_members(scope);
    }
    delist_scope(scope);
    scope->entries = 0;
    if (has_state(scope)) {
        scope_storage_destroy(runtime, scope, runtime->tables->swapped.count);
    }
}

static inline bool can_surely_end(const scope_t *scope)
{
    return !scope->runtime->swapping && !scope->entries && scope != scope_current(scope->runtime) &&
           scope_list_is_empty(&scope->members);
}

static inline scope_status_t check_can_end(scope_t *scope)
{
    if (can_surely_end(scope)) {
        return SCOPE_OK;
    }
    if (scope->runtime->swapping) {
        return SCOPE_ERROR_IN_SWAP;
    }
    return scope_is_in_use(scope) ? SCOPE_ERROR_IN_USE : SCOPE_OK;
}

static SCOPE_NOINLINE scope_status_t release_last_reference(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_status_t status = check_can_end(scope);
    if (status == SCOPE_OK && runtime->tables->finalized.count) {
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

scope_status_t scope_release(scope_t *scope)
{
    if (scope->references != 1) {
        scope->references -= scope->references != 0;
        return SCOPE_OK;
    }
    if (has_state(scope) || !can_surely_end(scope)) {
        return release_last_reference(scope);
    }
    scope_runtime_t *runtime = scope->runtime;
    delist_scope(scope);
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
