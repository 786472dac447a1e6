#include "env_variable.h"

PHP_SCOPE_PER_THREAD php_scope_env_place php_scope_last_env_place_template;
static PHP_SCOPE_PER_THREAD zval nowhere;
#define nowhere PHP_SCOPE_THREAD_COPY(nowhere)

/* One that was unset comes back empty. */
zval *php_scope_find_env_variable(void)
{
    /* Past this point of shutdown there may be no symbol table, and no code to read it. */
    if (!EG(active)) {
        return &nowhere;
    }
    php_scope_env_place *place = &php_scope_last_env_place;
    Bucket *bucket = (Bucket *)zend_hash_lookup(&EG(symbol_table), place->name);
    if (Z_TYPE(bucket->val) == IS_NULL) {
        ZVAL_EMPTY_ARRAY(&bucket->val);
    }
    zend_string_release(bucket->key);
    bucket->key = place->name;
    place->index = (uint32_t)(bucket - EG(symbol_table).arData);
    return &bucket->val;
}

void php_scope_prepare_env_variable(php_scope_request *request)
{
    zval *theirs =
        request->origin->self ? &request->origin->parked.env_variable : php_scope_env_variable();
    ZVAL_COPY_DEREF(&request->parked.env_variable, theirs);
}

/* Left armed, it would be built in the request that first names it. */
static void build_variable(void)
{
    const zend_auto_global *global = zend_hash_str_find_ptr(CG(auto_globals), ZEND_STRL("_ENV"));
    php_scope_last_env_place.name = global->name;
    zend_is_auto_global(global->name);
}

const php_scope_feature php_scope_env_variable_feature = {.first_use = build_variable};
