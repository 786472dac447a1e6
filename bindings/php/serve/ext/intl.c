/* What intl_get_error_code() and intl_get_error_message() return, and a sort in progress. */
#include "../../engine/private/intl.h"
#include "../aside.h"
#include "../request_state.h"

static void destroy(void *state)
{
    php_scope_free_intl_error(state);
}

static const php_scope_request_state kind = {.size = sizeof(engine_intl_error), .destroy = destroy};

static void add_state(void)
{
    engine_intl_globals *globals = php_scope_module_globals(php_scope_module("intl"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(engine_intl_error, globals->error);
    PHP_SCOPE_WATCH(globals->error.code);
    PHP_SCOPE_WATCH(globals->error.message); /* a few functions set it with no code */
    PHP_SCOPE_CALLBACK_GLOBAL(globals->sorting_collator);
    PHP_SCOPE_CALLBACK_GLOBAL(globals->sorting_comparison);
}

const php_scope_feature php_scope_ext_intl_feature = {
    .module = "intl",
    .probe = php_scope_probe_intl,
    .first_use = add_state,
};
