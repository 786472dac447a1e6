/* What libraries and tracers ask of a runtime that is not theirs. */
#include "storage.h"

scope_registry_t *scope_runtime_registry(const scope_runtime_t *runtime)
{
    return runtime->root.runtime ? runtime->tables->registry : NULL;
}

scope_runtime_t *scope_runtime_of(const scope_t *scope)
{
    return scope->runtime;
}

/* Numbered on demand, so that making a scope needs no atomic operation. */
uint64_t scope_id(scope_t *scope)
{
    static _Atomic uint64_t last_id;
    _Atomic uint64_t *id = (_Atomic uint64_t *)&scope->id;
    uint64_t known = atomic_load_explicit(id, memory_order_relaxed);
    if (known) {
        return known;
    }
    uint64_t fresh = atomic_fetch_add_explicit(&last_id, 1, memory_order_relaxed) + 1;
    /* A signal handler may have numbered it meanwhile. */
    return atomic_compare_exchange_strong(id, &known, fresh) ? fresh : known;
}

void *scope_current_state(const scope_runtime_t *runtime, scope_key_t key)
{
    const scope_slot_use_t *use = runtime->root.runtime ? scope_find_use(runtime, key) : NULL;
    if (!use || use->slot->swap) {
        return NULL;
    }
    const scope_cell_t *cell = scope_cell_seen_by(scope_current(runtime), use);
    return cell ? cell->state : NULL;
}

/* The link that points to `observer`, or else the one at the end of the list. */
static scope_observer_t **link_to(scope_runtime_t *runtime, const scope_observer_t *observer)
{
    scope_observer_t **link = &runtime->tables->observers;
    while (*link && *link != observer) {
        link = &(*link)->next;
    }
    return link;
}

scope_status_t scope_observer_add(scope_runtime_t *runtime, scope_observer_t *observer)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_observer_t **link = link_to(runtime, observer);
    if (*link || !observer->switched) {
        return SCOPE_ERROR_INVALID;
    }
    observer->next = NULL;
    *link = observer;
    scope_choose_move(runtime);
    return SCOPE_OK;
}

scope_status_t scope_observer_remove(scope_runtime_t *runtime, scope_observer_t *observer)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_observer_t **link = link_to(runtime, observer);
    if (!*link) {
        return SCOPE_ERROR_INVALID;
    }
    *link = observer->next;
    scope_choose_move(runtime);
    return SCOPE_OK;
}

scope_status_t scope_runtime_reuse_memory(scope_runtime_t *runtime, bool reuses)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status == SCOPE_OK) {
        scope_free_dead_scopes(runtime);
        scope_free_spare_state(runtime);
        runtime->reuses_memory = reuses;
        runtime->gives_room = false;
        scope_choose_move(runtime);
    }
    return status;
}
