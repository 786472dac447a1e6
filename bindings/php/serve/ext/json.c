/* What json_last_error() returns. */
#include "../request_state.h"

#include "ext/json/php_json.h"

static const php_scope_request_state kind = {.size = sizeof(php_json_error_code)};

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(php_json_error_code, JSON_G(error_code));
    PHP_SCOPE_WATCH(JSON_G(error_code));
}

static const char *probe(void)
{
    return php_scope_module("json")->globals_size == sizeof(zend_json_globals)
               ? NULL
               : "zend_json_globals";
}

const php_scope_feature php_scope_ext_json_feature = {.probe = probe, .first_use = add_state};
