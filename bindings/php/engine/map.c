#include "map.h"

/* zend_array_dup() hashes every element into place again, unless the array is immutable. Copying
 * the table whole, as it does then, takes less than half the work. */
zend_array *php_scope_copy_map(zend_array *map)
{
    if (!zend_hash_num_elements(map) || (GC_FLAGS(map) & IS_ARRAY_IMMUTABLE)) {
        return zend_array_dup(map);
    }
    zend_array *copy = zend_new_array(0);
    HT_FLAGS(copy) = HT_FLAGS(map) & HASH_FLAG_STATIC_KEYS;
    copy->nTableSize = map->nTableSize;
    copy->nTableMask = map->nTableMask;
    copy->nNumUsed = map->nNumUsed;
    copy->nNumOfElements = map->nNumOfElements;
    HT_SET_DATA_ADDR(copy, emalloc(HT_SIZE(map)));
    memcpy(HT_GET_DATA_ADDR(copy), HT_GET_DATA_ADDR(map), HT_USED_SIZE(map));

    zend_string *key = NULL;
    zval *value = NULL;
    ZEND_HASH_MAP_FOREACH_STR_KEY_VAL (copy, key, value) {
        zend_string_addref(key);
        Z_TRY_ADDREF_P(value);
    }
    ZEND_HASH_FOREACH_END();
    return copy;
}
