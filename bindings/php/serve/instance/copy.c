#include "copy.h"

#include "../../engine/objects.h"

void php_scope_init_copier(php_scope_copier *copier)
{
    zend_hash_init(&copier->copies, 0, NULL, NULL, false);
}

void php_scope_free_copier(php_scope_copier *copier)
{
    zend_hash_destroy(&copier->copies);
}

static zend_ulong key_of(const zval *value)
{
    return php_scope_key_of(Z_COUNTED_P(value));
}

/* An array with no reference anywhere inside stays shared until somebody writes to it. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the value */
static void copy_array(php_scope_copier *copier, zval *to, const zval *from)
{
    ZVAL_COPY(to, from);
    zend_ulong index = 0;
    zend_string *key = NULL;
    const zval *element = NULL;
    ZEND_HASH_FOREACH_KEY_VAL (Z_ARR_P(from), index, key, element) {
        if (!php_scope_may_hold_references(element)) {
            continue;
        }
        zval copy;
        php_scope_copy_holder(copier, &copy, element);
        if (Z_COUNTED(copy) == Z_COUNTED_P(element)) {
            Z_DELREF(copy);
            continue;
        }
        SEPARATE_ARRAY(to);
        zval *place =
            key ? zend_hash_find(Z_ARR_P(to), key) : zend_hash_index_find(Z_ARR_P(to), index);
        Z_TRY_DELREF_P(place);
        ZVAL_COPY_VALUE(place, &copy);
    }
    ZEND_HASH_FOREACH_END();
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void php_scope_copy_holder(php_scope_copier *copier, zval *to, const zval *from)
{
    const zval *known = zend_hash_index_find(&copier->copies, key_of(from));
    if (known) {
        ZVAL_COPY(to, known);
    } else if (Z_ISREF_P(from)) {
        /* Noted first, as it may contain itself. */
        ZVAL_NEW_REF(to, &EG(uninitialized_zval));
        zend_hash_index_add_new(&copier->copies, key_of(from), to);
        php_scope_copy_apart(copier, Z_REFVAL_P(to), Z_REFVAL_P(from));
    } else {
        bool is_held_elsewhere = Z_REFCOUNT_P(from) > 1;
        copy_array(copier, to, from);
        if (is_held_elsewhere) {
            zend_hash_index_update(&copier->copies, key_of(from), to);
        }
    }
}
