/* Last work that needs a scope to be current, such as writing a session. */
#include "cells.h"

static void *state_to_finalize(const scope_t *scope, const scope_slot_use_t *use)
{
    bool is_globals_own = scope == &scope->runtime->root && !scope_cells_find(scope, use->key);
    return is_globals_own ? NULL : scope_peek((scope_t *)scope, use->key);
}

static bool reports_work(const scope_t *scope, const scope_slot_use_t *use, void *state)
{
    const scope_runtime_t *runtime = scope->runtime;
    bool in_globals = use->slot->kind == SCOPE_SLOT_SWAPPED
                          ? scope == scope_current(runtime)
                          : scope_cell_is_in_globals(runtime, scope_internal_cell_of(state));
    return use->slot->pending(state, in_globals, use->context);
}

bool scope_is_pending(const scope_t *scope)
{
    if (!scope->runtime) {
        return false;
    }
    const scope_slot_list_t *slots = &scope->runtime->tables->finalized;
    for (uint32_t i = 0; i < slots->count; i++) {
        const scope_slot_use_t *use = slots->uses[i];
        void *state = use->slot->pending ? state_to_finalize(scope, use) : NULL;
        if (state && reports_work(scope, use, state)) {
            return true;
        }
    }
    return false;
}

scope_status_t scope_finalize(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    scope_status_t status = scope_check_runtime(runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    const scope_slot_list_t *slots = &runtime->tables->finalized;
    for (uint32_t i = slots->count; i-- > 0;) {
        const scope_slot_use_t *use = slots->uses[i];
        void *state = state_to_finalize(scope, use);
        if (!state || (use->slot->pending && !reports_work(scope, use, state))) {
            continue;
        }
        scope_frame_t frame;
        scope_mark_t mark = scope_mark(runtime);
        scope_enter(runtime, scope, &frame);
        if (use->slot->deferred) {
            scope_load(scope, use->key);
        }
        use->slot->finalize(state, use->context);
        if (scope_leave(runtime, &frame) != SCOPE_OK) {
            scope_unwind(runtime, mark);
        }
    }
    return SCOPE_OK;
}

scope_status_t scope_runtime_finalize(scope_runtime_t *runtime)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    /* A scope cannot end while it is being finalized, so its link is good afterwards. */
    for (scope_link_t *link = runtime->scopes.previous; link != &runtime->scopes;
         link = link->previous) {
        scope_finalize((scope_t *)link);
    }
    return scope_finalize(&runtime->root);
}
