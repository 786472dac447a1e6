/* Last work that needs a scope to be current, such as writing a session. */
#include "internal.h"

static void *state_to_finalize(scope_t *scope, const scope_slot_use_t *use)
{
    bool is_globals_own = scope == &scope->runtime->root && !scope_cells_find(scope, use->key);
    return is_globals_own ? NULL : scope_peek(scope, use->key);
}

scope_status_t scope_finalize(scope_t *scope)
{
    scope_runtime_t *runtime = scope->runtime;
    if (!runtime) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    if (runtime->swapping) {
        return SCOPE_ERROR_IN_SWAP;
    }
    const scope_slot_list_t *slots = &runtime->tables->finalized;
    for (uint32_t i = slots->count; i-- > 0;) {
        const scope_slot_use_t *use = slots->uses[i];
        void *state = state_to_finalize(scope, use);
        if (!state) {
            continue;
        }
        /* A mark needs no frame, so a callback that jumps out leaves no pointer to this stack. */
        scope_mark_t mark = scope_mark(runtime);
        scope_t *caller = scope_current(runtime);
        caller->entries++;
        scope->entries++;
        scope_switch(runtime, scope);
        if (use->slot->deferred) {
            scope_load(scope, use->key);
        }
        use->slot->finalize(state, use->context);
        scope_internal_go(runtime, mark.place);
        scope->entries--;
        caller->entries--;
    }
    return SCOPE_OK;
}
