/* The closures that Scope::bind() returns. */
#ifndef PHP_SCOPE_SCOPE_BOUND_CLOSURE_H
#define PHP_SCOPE_SCOPE_BOUND_CLOSURE_H

#include "../engine/private/closure.h"

#pragma GCC visibility push(hidden)

typedef struct bound_closure {
    engine_closure closure;
    engine_closure *wrapped; /* never itself a bound closure */
    zend_object *scope;
} bound_closure;

/* call.c */
extern zend_object_handlers php_scope_bound_handlers;
ZEND_NAMED_FUNCTION(php_scope_call_bound);

void php_scope_bind(zval *result, zend_object *closure, zend_object *scope);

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
