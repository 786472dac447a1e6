/* $_ENV, which a request starts with a copy of. No function sets it, so it moves at each switch. */
#ifndef PHP_SCOPE_SERVE_SAPI_ENV_VARIABLE_H
#define PHP_SCOPE_SERVE_SAPI_ENV_VARIABLE_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* Where in the symbol table it was last found. */
typedef struct php_scope_env_place {
    uint32_t index;
    zend_string *name;
} php_scope_env_place;

extern PHP_SCOPE_PER_THREAD php_scope_env_place php_scope_last_env_place_template;
#define php_scope_last_env_place PHP_SCOPE_THREAD_COPY(php_scope_last_env_place_template)

zval *php_scope_find_env_variable(void);
/* Call outside requests. Copies that of the request's origin. */
void php_scope_prepare_env_variable(php_scope_request *request);

/* The variable itself, which may be a reference. */
static zend_always_inline zval *php_scope_env_variable(void)
{
    const php_scope_env_place *place = &php_scope_last_env_place;
    Bucket *bucket = EG(symbol_table).arData + place->index;
    bool is_there = place->index < EG(symbol_table).nNumUsed && bucket->key == place->name;
    return EXPECTED(is_there) ? &bucket->val : php_scope_find_env_variable();
}

#pragma GCC visibility pop

#endif
