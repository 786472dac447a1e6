/* Closure's and Reflection's methods look inside a closure. Given a bound one, they get the closure
 * that it wraps, and what they make of it is bound again. */
#include "../engine/modules.h"
#include "../engine/objects.h"
#include "bound_closure.h"
#include "call.h"

/* A method call with a bound closure in one of its places. */
typedef struct method_call {
    php_scope_call call;
    zif_handler original;
    zval *place;
    zend_object *wrapped;
    zend_object *scope;
} method_call;

static void call_with_wrapped(void *argument)
{
    method_call *method = argument;
    zend_object *bound = Z_OBJ_P(method->place);
    /* The place counts as a reference, to the collector too. */
    GC_ADDREF(method->wrapped);
    Z_OBJ_P(method->place) = method->wrapped;
    method->call.held = bound;
    method->original(method->call.frame, method->call.result);
    Z_OBJ_P(method->place) = bound;
    GC_DELREF(method->wrapped);
}

/* Calls `original` either way. True if `place`, which may be NULL, held a bound closure. */
static bool call_method(method_call *method, zif_handler original, zval *place, bool in_its_scope,
                        INTERNAL_FUNCTION_PARAMETERS)
{
    const bound_closure *bound = place ? php_scope_as_bound(place) : NULL;
    if (!bound) {
        original(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return false;
    }
    method->call = (php_scope_call){.frame = execute_data, .result = return_value};
    method->wrapped = &bound->wrapped->std;
    method->scope = bound->scope;
    method->original = original;
    method->place = place;
    if (in_its_scope) {
        php_scope_run_call(php_scope_of(method->scope), call_with_wrapped, &method->call);
    } else {
        call_with_wrapped(method);
    }
    return true;
}

static zval *first_argument(zend_execute_data *execute_data)
{
    return ZEND_NUM_ARGS() ? ZEND_CALL_ARG(execute_data, 1) : NULL;
}

static void bind_again(zif_handler original, zval *place, INTERNAL_FUNCTION_PARAMETERS)
{
    method_call method;
    if (call_method(&method, original, place, false, INTERNAL_FUNCTION_PARAM_PASSTHRU) &&
        Z_TYPE_P(return_value) == IS_OBJECT) {
        zend_object *copy = Z_OBJ_P(return_value);
        php_scope_bind(return_value, copy, method.scope);
        GC_DELREF(copy);
    }
}

/* The reflector then describes the wrapped function, but holds and calls the bound closure. */
static void construct_reflector(zif_handler original, INTERNAL_FUNCTION_PARAMETERS)
{
    method_call method;
    zval *place = first_argument(execute_data);
    if (call_method(&method, original, place, false, INTERNAL_FUNCTION_PARAM_PASSTHRU) &&
        !EG(exception)) {
        ZVAL_COPY(php_scope_reflected(Z_OBJ_P(ZEND_THIS)), place);
        GC_DELREF(method.wrapped);
    }
}

static zif_handler engine_bind;
static zif_handler engine_bind_to;
static zif_handler engine_call;
static zif_handler engine_reflect_function;
static zif_handler engine_reflect_parameter;
static zif_handler engine_used_variables;

static ZEND_NAMED_FUNCTION(wrap_bind)
{
    bind_again(engine_bind, first_argument(execute_data), INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_bind_to)
{
    bind_again(engine_bind_to, ZEND_THIS, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_call)
{
    method_call method;
    call_method(&method, engine_call, ZEND_THIS, true, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_reflect_function)
{
    construct_reflector(engine_reflect_function, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_reflect_parameter)
{
    construct_reflector(engine_reflect_parameter, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_used_variables)
{
    method_call method;
    call_method(&method, engine_used_variables, php_scope_reflected(Z_OBJ_P(ZEND_THIS)), false,
                INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static bool wrap_methods(void)
{
    zend_class_entry *function = php_scope_find_class("reflectionfunction");
    php_scope_wrap(zend_ce_closure, "bind", wrap_bind, &engine_bind);
    php_scope_wrap(zend_ce_closure, "bindto", wrap_bind_to, &engine_bind_to);
    php_scope_wrap(zend_ce_closure, "call", wrap_call, &engine_call);
    php_scope_wrap(function, "__construct", wrap_reflect_function, &engine_reflect_function);
    php_scope_wrap(php_scope_find_class("reflectionparameter"), "__construct",
                   wrap_reflect_parameter, &engine_reflect_parameter);
    /* Each internal subclass has a copy of its own. */
    php_scope_wrap(function, "getclosureusedvariables", wrap_used_variables,
                   &engine_used_variables);
    php_scope_wrap(php_scope_find_class("reflectionmethod"), "getclosureusedvariables",
                   wrap_used_variables, &engine_used_variables);
    return true;
}

const php_scope_feature php_scope_closure_methods_feature = {.startup = wrap_methods};
