/* A swapped slot: json_last_error() per scope, with no change to ext/json. */
#include "example.h"

#include "ext/json/php_json.h"

static void swap_error(void *out, void *in, void *context)
{
    (void)context;
    *(php_json_error_code *)out = JSON_G(error_code);
    JSON_G(error_code) = *(php_json_error_code *)in;
}

scope_status_t example_register_json_error(void)
{
    /* A new scope's state is zeroed, which is JSON_ERROR_NONE. */
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "scope_example.json_error",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = sizeof(php_json_error_code),
        .swap = swap_error,
    };
    scope_key_t key = 0;
    return example_scopes->register_slot(&slot, &key);
}
