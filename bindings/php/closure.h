/* The inside of a Closure object, and of a bound one. */
#ifndef PHP_SCOPE_CLOSURE_H
#define PHP_SCOPE_CLOSURE_H

#include "binding.h"

#include "zend_closures.h"

#pragma GCC visibility push(hidden)

/* zend_closures.c keeps this private; the JIT depends on it too. Checked at start-up. */
typedef struct engine_closure {
    zend_object std;
    zend_function func;
    zval this_ptr;
    zend_class_entry *called_scope;
    zif_handler orig_internal_handler;
} engine_closure;

typedef struct bound_closure {
    engine_closure closure;
    engine_closure *wrapped; /* never itself a bound closure */
    zend_object *scope;
} bound_closure;

extern zend_object_handlers php_scope_bound_handlers;

void php_scope_bind(zval *result, zend_object *closure, zend_object *scope);
ZEND_NAMED_FUNCTION(php_scope_call_bound);
/* For the call that a frame of PHP code is making. */
void php_scope_forget_argument_positions(const zend_execute_data *execute_data);

static zend_always_inline bool php_scope_is_closure(const zval *value)
{
    return Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value) == zend_ce_closure;
}

/* NULL unless `value` is a bound closure. */
static zend_always_inline bound_closure *php_scope_as_bound(const zval *value)
{
    return Z_TYPE_P(value) == IS_OBJECT && Z_OBJ_HT_P(value) == &php_scope_bound_handlers
               ? (bound_closure *)Z_OBJ_P(value)
               : NULL;
}

#pragma GCC visibility pop

#endif
