#include "merge.h"

#include "copy.h"

static bool is_same(const zval *own, const zval *before)
{
    return Z_TYPE_P(own) == IS_STRING && Z_TYPE_P(before) == IS_STRING
               ? zend_string_equals(Z_STR_P(own), Z_STR_P(before))
               : php_scope_is_unchanged(own, before);
}

static void copy_value(zval *to, const zval *from)
{
    php_scope_copier copier;
    php_scope_init_copier(&copier);
    php_scope_copy_apart(&copier, to, from);
    php_scope_free_copier(&copier);
}

static zval *find(const HashTable *table, zend_string *key, zend_ulong index)
{
    return key ? zend_hash_find(table, key) : zend_hash_index_find(table, index);
}

static void remove_entry(HashTable *table, zend_string *key, zend_ulong index)
{
    if (key) {
        zend_hash_del(table, key);
    } else {
        zend_hash_index_del(table, index);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the value, as it follows none of its references */
void php_scope_merge_entry(HashTable *own, zend_string *key, zend_ulong index, const zval *before,
                           const zval *after)
{
    zval *entry = find(own, key, index);
    if (!entry) {
        if (!before) {
            copy_value(key ? zend_hash_add_empty_element(own, key)
                           : zend_hash_index_add_empty_element(own, index),
                       after);
        }
    } else if (!after) {
        if (is_same(entry, before)) {
            remove_entry(own, key, index);
        }
    } else if (!Z_ISREF_P(after) &&
               !(Z_ISREF_P(entry) && ZEND_REF_HAS_TYPE_SOURCES(Z_REF_P(entry)))) {
        ZVAL_DEREF(entry);
        php_scope_merge(entry, before ? before : &EG(uninitialized_zval), after);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void merge_arrays(HashTable *own, HashTable *before, HashTable *after)
{
    bool is_list = zend_array_is_list(after);
    zend_ulong index = 0;
    zend_string *key = NULL;
    const zval *value = NULL;
    ZEND_HASH_FOREACH_KEY_VAL (after, index, key, value) {
        const zval *old = find(before, key, index);
        zval *appended =
            !old && is_list ? zend_hash_next_index_insert(own, &EG(uninitialized_zval)) : NULL;
        if (appended) {
            copy_value(appended, value);
        } else if (!old || !php_scope_is_unchanged(old, value)) {
            php_scope_merge_entry(own, key, index, old, value);
        }
    }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_KEY_VAL (before, index, key, value) {
        if (!find(after, key, index)) {
            php_scope_merge_entry(own, key, index, value, NULL);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void php_scope_merge(zval *own, const zval *before, const zval *after)
{
    if (is_same(own, before)) {
        /* Never the last reference to an object: `before` has one. */
        zval_ptr_dtor_nogc(own);
        copy_value(own, after);
    } else if (Z_TYPE_P(own) == IS_ARRAY && Z_TYPE_P(after) == IS_ARRAY) {
        SEPARATE_ARRAY(own);
        merge_arrays(Z_ARR_P(own),
                     Z_TYPE_P(before) == IS_ARRAY ? Z_ARR_P(before)
                                                  : (HashTable *)&zend_empty_array,
                     Z_ARR_P(after));
    }
}
