/* Finding other extensions, their globals, functions and classes. */
#include "modules.h"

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

bool php_scope_is_in_wrapper(zif_handler wrapper)
{
    const zend_execute_data *frame = EG(current_execute_data);
    return frame && frame->func && frame->func->type == ZEND_INTERNAL_FUNCTION &&
           frame->func->internal_function.handler == wrapper;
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

bool php_scope_call_internal(const char *name, zval *result)
{
    zend_execute_data frame = {.func =
                                   zend_hash_str_find_ptr(CG(function_table), name, strlen(name))};
    zend_execute_data *outer = EG(current_execute_data);
    if (!frame.func || frame.func->type != ZEND_INTERNAL_FUNCTION) {
        return false;
    }
    ZVAL_NULL(result);
    EG(current_execute_data) = &frame;
    frame.func->internal_function.handler(&frame, result);
    EG(current_execute_data) = outer;
    return true;
}

bool php_scope_returns_field(const char *name, int *field)
{
    enum { SAMPLE = 0x5c09e };
    int kept = *field;
    zval result;
    *field = SAMPLE;
    bool matches = php_scope_call_internal(name, &result) && Z_TYPE(result) == IS_LONG &&
                   Z_LVAL(result) == SAMPLE;
    *field = kept;
    return matches;
}

zend_class_entry *php_scope_find_class(const char *name)
{
    return zend_hash_str_find_ptr(CG(class_table), name, strlen(name));
}

bool php_scope_add_functions(zend_class_entry *ce, const zend_function_entry *functions)
{
    HashTable *table = ce ? &ce->function_table : NULL;
    return zend_register_functions(ce, functions, table, MODULE_PERSISTENT) == SUCCESS;
}
