/* Arrays whose keys are all strings. */
#ifndef PHP_SCOPE_ENGINE_MAP_H
#define PHP_SCOPE_ENGINE_MAP_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* zend_array_dup() for one that holds no references. */
zend_array *php_scope_copy_map(zend_array *map);

/* zend_hash_find_known_hash(), where `length` is a constant. The compiler then compares a key that
 * is not the same string in a few words, in place of two calls. */
static zend_always_inline zval *php_scope_find_in_map(const zend_array *map, const zend_string *key,
                                                      size_t length)
{
    uint32_t index = HT_HASH(map, ZSTR_H(key) | map->nTableMask);
    while (index != HT_INVALID_IDX) {
        Bucket *bucket = HT_HASH_TO_BUCKET(map, index);
        if (bucket->h == ZSTR_H(key) && bucket->key && ZSTR_LEN(bucket->key) == length &&
            memcmp(ZSTR_VAL(bucket->key), ZSTR_VAL(key), length) == 0) {
            return &bucket->val;
        }
        index = Z_NEXT(bucket->val);
    }
    return NULL;
}

#pragma GCC visibility pop

#endif
