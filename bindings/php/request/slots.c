/* Slots that other files add to every request. */
#include "internal.h"

static scope_key_t *finalized_keys;
static size_t finalized_count;
static scope_key_t *claimed_keys;
static size_t claimed_count;

static void append(scope_key_t **list, size_t *count, scope_key_t key)
{
    *list = safe_perealloc(*list, *count + 1, sizeof(key), 0, true);
    (*list)[(*count)++] = key;
}

scope_status_t php_scope_request_add_slot(const scope_slot_t *slot, scope_key_t *key)
{
    scope_status_t status = slot->kind == SCOPE_SLOT_INHERITED ? php_scope.register_slot(slot, key)
                                                               : SCOPE_ERROR_WRONG_KIND;
    if (status == SCOPE_OK && !slot->deferred) {
        append(&claimed_keys, &claimed_count, *key);
    }
    if (status == SCOPE_OK && slot->finalize) {
        append(&finalized_keys, &finalized_count, *key);
    }
    return status;
}

scope_status_t php_scope_request_load(scope_key_t key)
{
    const php_scope_request *request = php_scope_current_request;
    if (!request) {
        return scope_load(php_scope_root(), key);
    }
    /* A scope that outlives its request goes on by itself. */
    scope_t *scope = request->scope ? request->scope : php_scope_current();
    scope_status_t status = scope_claim(scope, key, NULL);
    return status == SCOPE_OK ? scope_load(scope, key) : status;
}

scope_status_t php_scope_claim_added_slots(scope_t *scope)
{
    scope_status_t status = SCOPE_OK;
    for (size_t i = 0; i < claimed_count && status == SCOPE_OK; i++) {
        status = scope_claim(scope, claimed_keys[i], NULL);
    }
    return status;
}

void php_scope_finalize_added_slots(scope_t *scope)
{
    for (size_t i = finalized_count; i-- > 0;) {
        void *state = scope_peek(scope, finalized_keys[i]);
        if (!state) {
            continue;
        }
        const scope_slot_t *slot = scope_registry_slot(php_scope_registry, finalized_keys[i]);
        if (slot->deferred) {
            scope_load(scope, finalized_keys[i]);
        }
        slot->finalize(state, slot->context);
    }
}

static void free_keys(void)
{
    pefree(finalized_keys, true);
    pefree(claimed_keys, true);
    finalized_keys = claimed_keys = NULL;
    finalized_count = claimed_count = 0;
}

const php_scope_part php_scope_request_slots_part = {.shutdown = free_keys};
