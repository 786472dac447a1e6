/* The whole symbol table moves by value, as the engine and compiled code name it by its address.
 * The entries that point to the main script's variables stay in the root's. */
#include "globals.h"

#include "../sapi/env_variable.h"

static bool is_superglobal(zend_string *name)
{
    return name && zend_hash_find_known_hash(CG(auto_globals), name);
}

zval *php_scope_ordinary_global(zend_string *name, zval *entry)
{
    ZVAL_DEINDIRECT(entry);
    return Z_ISUNDEF_P(entry) || is_superglobal(name) ? NULL : entry;
}

void php_scope_swap_symbols(php_scope_symbols *out, php_scope_symbols *in)
{
    php_scope_session_leave_table(&out->session);
    zval environment;
    zval *left = php_scope_env_variable();
    ZVAL_COPY_VALUE(&environment, left);
    ZVAL_NULL(left);
    out->env_index = php_scope_last_env_place.index;

    out->parked = EG(symbol_table);
    EG(symbol_table) = in->parked;
    out->is_live = false;
    in->is_live = true;

    php_scope_last_env_place.index = in->env_index;
    ZVAL_COPY_VALUE(php_scope_env_variable(), &environment);
    php_scope_session_enter_table(&in->session);
    php_scope_carry_superglobals(&out->parked, &out->places, &in->places);
}

void php_scope_init_symbols(php_scope_symbols *symbols)
{
    *symbols = (php_scope_symbols){0};
    zend_hash_init(&symbols->parked, 0, NULL, ZVAL_PTR_DTOR, false);
}

void php_scope_copy_symbols(php_scope_symbols *to, php_scope_symbols *from,
                            php_scope_copier *copier)
{
    zend_ulong index = 0;
    zend_string *name = NULL;
    zval *entry = NULL;
    zend_hash_real_init_mixed(&to->parked);
    ZEND_HASH_FOREACH_KEY_VAL (php_scope_table_of(from), index, name, entry) {
        const zval *value = php_scope_ordinary_global(name, entry);
        if (value || is_superglobal(name)) {
            zval *copy = name ? zend_hash_add_empty_element(&to->parked, name)
                              : zend_hash_index_add_empty_element(&to->parked, index);
            php_scope_copy_apart(copier, copy, value ? value : &EG(uninitialized_zval));
        }
    }
    ZEND_HASH_FOREACH_END();
}

void php_scope_unset_globals(void)
{
    /* By position, as a destructor may change the table. */
    for (uint32_t i = EG(symbol_table).nNumUsed; i-- > 0;) {
        Bucket *bucket = &EG(symbol_table).arData[i];
        if (i < EG(symbol_table).nNumUsed && php_scope_ordinary_global(bucket->key, &bucket->val)) {
            zend_hash_del_bucket(&EG(symbol_table), bucket);
        }
    }
}

void php_scope_free_symbols(php_scope_symbols *symbols)
{
    HashTable old = symbols->parked;
    php_scope_init_symbols(symbols);
    zend_hash_graceful_reverse_destroy(&old);
}
