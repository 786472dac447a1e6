/* What socket_last_error() returns. */
#include "../../engine/private/sockets.h"
#include "../request_state.h"

typedef struct last_error {
    int code;
} last_error;

static const php_scope_request_state kind = {.size = sizeof(last_error)};

static void add_state(void)
{
    engine_sockets_globals *globals = php_scope_module_globals(php_scope_module("sockets"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(last_error, code, globals->last_error);
    PHP_SCOPE_WATCH(globals->last_error);
}

const php_scope_feature php_scope_ext_sockets_feature = {
    .module = "sockets",
    .probe = php_scope_probe_sockets,
    .first_use = add_state,
};
