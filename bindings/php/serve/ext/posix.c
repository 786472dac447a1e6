/* What posix_get_last_error() returns. */
#include "../../engine/private/posix.h"
#include "../request_state.h"

typedef struct last_error {
    int code;
} last_error;

static const php_scope_request_state kind = {.size = sizeof(last_error)};

static void add_state(void)
{
    engine_posix_globals *globals = php_scope_module_globals(php_scope_module("posix"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(last_error, code, globals->last_error);
    PHP_SCOPE_WATCH(globals->last_error);
}

const php_scope_feature php_scope_ext_posix_feature = {
    .module = "posix",
    .probe = php_scope_probe_posix,
    .first_use = add_state,
};
