/* Calling C functions inside a scope. Coming back passes the boundary. */
#ifndef PHP_SCOPE_SCOPE_CALL_H
#define PHP_SCOPE_SCOPE_CALL_H

#include "scope_object.h"

#pragma GCC visibility push(hidden)

/* A call in progress that entered a scope. zend_fiber_object_gc() does not report its frame's
 * references, so a suspended fiber does. */
typedef struct php_scope_call {
    struct php_scope_call *outer;
    zend_execute_data *frame; /* an internal function's; its arguments are reported */
    zend_object *held;        /* one more reference that the call holds, or NULL */
    zval *result;             /* the function's, or NULL */
    zval saved_this;          /* for the fiber, while it reports */
} php_scope_call;

void php_scope_run(scope_t *scope, void (*body)(void *argument), void *argument);
/* The same, for an internal function whose body may suspend. `body` gets `call`. */
void php_scope_run_call(scope_t *scope, void (*body)(void *call), php_scope_call *call);

#pragma GCC visibility pop

#endif
