/* The queue that openssl_error_string() reads. */
#include "../../engine/private/openssl.h"
#include "../request_state.h"

static void destroy(void *state)
{
    pefree(((engine_openssl_globals *)state)->errors, true);
}

static const php_scope_request_state kind = {.size = sizeof(engine_openssl_globals),
                                             .destroy = destroy};

static void add_state(void)
{
    engine_openssl_globals *globals = php_scope_module_globals(php_scope_module("openssl"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(engine_openssl_globals, *globals);
    PHP_SCOPE_WATCH(globals->errors);
}

const php_scope_feature php_scope_ext_openssl_feature = {
    .module = "openssl",
    .probe = php_scope_probe_openssl,
    .first_use = add_state,
};
