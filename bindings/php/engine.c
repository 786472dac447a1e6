/* Reaching into the engine and other extensions. */
#include "binding.h"

#include <dlfcn.h>

bool php_scope_refuse(const char *structure)
{
    zend_error(E_CORE_WARNING,
               "scope: %s is not what this extension was built for; rebuild it for this PHP",
               structure);
    return false;
}

void php_scope_wrap(zend_class_entry *ce, const char *name, zif_handler wrapper,
                    zif_handler *original)
{
    const HashTable *table = ce ? &ce->function_table : CG(function_table);
    zend_internal_function *function = zend_hash_str_find_ptr(table, name, strlen(name));
    if (function) {
        *original = function->handler;
        function->handler = wrapper;
    }
}

bool php_scope_inspect_instance(zend_class_entry *ce, bool (*inspect)(zend_object *sample))
{
    /* There is no object store before the first request. */
    zend_objects_store store = EG(objects_store);
    zend_objects_store_init(&EG(objects_store), 2);
    zval sample;
    object_init_ex(&sample, ce);
    bool answer = inspect(Z_OBJ(sample));
    efree((char *)Z_OBJ(sample) - Z_OBJ_HT(sample)->offset);
    zend_objects_store_destroy(&EG(objects_store));
    EG(objects_store) = store;
    return answer;
}

bool php_scope_has_size(zend_object *object, size_t size)
{
    if (object->handlers->offset) {
        return false;
    }
    if (!is_zend_mm()) {
        return true;
    }
    void *twin = emalloc(size);
    bool same = zend_mem_block_size(twin) == zend_mem_block_size(object);
    efree(twin);
    return same;
}

zend_ini_entry *php_scope_ini_entry(const char *name)
{
    return name ? zend_hash_str_find_ptr(EG(ini_directives), name, strlen(name)) : NULL;
}

bool php_scope_ini_is_at(const zend_ini_entry *entry, size_t offset)
{
    return entry && (size_t)entry->mh_arg1 == offset;
}

void *php_scope_ini_globals(const zend_ini_entry *entry)
{
    void *mh_arg2 = entry->mh_arg2;
    return ZEND_INI_GET_BASE();
}

void *php_scope_ini_target(const zend_ini_entry *entry)
{
    return (char *)php_scope_ini_globals(entry) + (size_t)entry->mh_arg1;
}

const zend_module_entry *php_scope_module(const char *name)
{
    return zend_hash_str_find_ptr(&module_registry, name, strlen(name));
}

bool php_scope_find_export(const zend_module_entry *module, const char *name, void *function)
{
    void *symbol = DL_FETCH_SYMBOL(module->handle ? module->handle : RTLD_DEFAULT, name);
    memcpy(function, (const void *)&symbol, sizeof(symbol));
    return symbol != NULL;
}

void *php_scope_module_globals(const zend_module_entry *module)
{
#ifdef ZTS
    return ts_resource(*module->globals_id_ptr);
#else
    return module->globals_ptr;
#endif
}

zend_class_entry *php_scope_find_class(const char *name)
{
    return zend_hash_str_find_ptr(CG(class_table), name, strlen(name));
}

zval *php_scope_reflected(zend_object *reflector)
{
    /* It is the one value that ext/reflection shows the collector. */
    zval *reflected = NULL;
    int count = 0;
    reflector->handlers->get_gc(reflector, &reflected, &count);
    return reflected;
}
