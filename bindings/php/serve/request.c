/* Which request is current, and which one a scope is part of. */
#include "request.h"

php_scope_layer php_scope_serve_layer = {.is_optional = true};
PHP_SCOPE_PER_THREAD HashTable **php_scope_shutdown_functions_template;
PHP_SCOPE_PER_THREAD php_scope_request *php_scope_current_request_template;
scope_key_t php_scope_request_key;

static php_scope_request *state_of(scope_t *scope)
{
    void *state = NULL;
    scope_get(scope, php_scope_request_key, &state);
    return state;
}

php_scope_request *php_scope_request_of(scope_t *scope)
{
    const php_scope_request *state = scope ? state_of(scope) : NULL;
    return state ? state->self : NULL;
}

php_scope_request *php_scope_server(void)
{
    return state_of(php_scope_root());
}
