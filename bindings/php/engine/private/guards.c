#include "guards.h"

static zval *storage_of(zend_object *object)
{
    return object->properties_table + object->ce->default_properties_count;
}

void php_scope_each_guard(zend_object *object, void (*action)(uint32_t *guard))
{
    zval *storage = storage_of(object);
    if (Z_TYPE_P(storage) == IS_ARRAY) {
        void *guard = NULL;
        ZEND_HASH_MAP_FOREACH_PTR(Z_ARR_P(storage), guard)
        {
            /* The low bit marks the one that stayed in the storage itself. */
            action((uint32_t *)((char *)guard - ((uintptr_t)guard & 1)));
        }
        ZEND_HASH_FOREACH_END();
    } else if (PHP_VERSION_ID >= 80300 || Z_TYPE_P(storage) == IS_STRING) {
        /* Since 8.3 it also holds the marks of zend_get_recursion_guard(). */
        action(&Z_EXTRA_P(storage));
    }
}

const char *php_scope_probe_guards(void)
{
    static zend_class_entry class = {.ce_flags = ZEND_ACC_USE_GUARDS};
    zend_object object = {.ce = &class};
    const uint32_t *guard = zend_get_property_guard(&object, ZSTR_EMPTY_ALLOC());
    bool matches =
        guard == &Z_EXTRA_P(storage_of(&object)) && Z_TYPE_P(storage_of(&object)) == IS_STRING;
    return matches ? NULL : "zend_object's property guards";
}
