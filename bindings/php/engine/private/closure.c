#include "closure.h"

#include "../objects.h"

static ZEND_NAMED_FUNCTION(do_nothing)
{
    (void)execute_data, (void)return_value;
}

static bool has_known_layout(zend_object *sample)
{
    if (!php_scope_has_size(sample, sizeof(engine_closure)) ||
        (sample->ce->ce_flags & ZEND_ACC_USE_GUARDS)) {
        return false;
    }
    zend_function function = {0};
    function.internal_function.type = ZEND_INTERNAL_FUNCTION;
    function.internal_function.function_name = ZSTR_EMPTY_ALLOC();
    function.internal_function.handler = do_nothing;
    zval made;
    zend_create_closure(&made, &function, NULL, zend_ce_closure, NULL);
    engine_closure *closure = (engine_closure *)Z_OBJ(made);
    bool matches = zend_get_closure_method_def(&closure->std) == &closure->func &&
                   zend_get_closure_this_ptr(&made) == &closure->this_ptr &&
                   closure->called_scope == zend_ce_closure &&
                   closure->orig_internal_handler == do_nothing;
    efree(closure);
    return matches;
}

const char *php_scope_probe_closure(void)
{
    return php_scope_inspect_instance(zend_ce_closure, has_known_layout) ? NULL : "zend_closure";
}
