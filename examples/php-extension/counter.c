/* A local slot: state that the extension reaches through the current scope. */
#include "example.h"

static scope_key_t counter_key;

scope_status_t example_register_counter(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "scope_example.counter",
        .kind = SCOPE_SLOT_LOCAL,
        .state_size = sizeof(zend_long),
    };
    return example_scopes->register_slot(&slot, &counter_key);
}

ZEND_FUNCTION(ScopeExample_increment)
{
    ZEND_PARSE_PARAMETERS_NONE();
    void *counter = NULL;
    if (example_check(example_scopes->get(example_scopes->current(), counter_key, &counter))) {
        RETURN_LONG(++*(zend_long *)counter);
    }
}
