/* Calls of internal functions that a suspended fiber must show the collector. */
#ifndef PHP_SCOPE_ENGINE_HELD_CALLS_H
#define PHP_SCOPE_ENGINE_HELD_CALLS_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* A call in progress. zend_fiber_object_gc() does not report its frame's
 * references, so a suspended fiber does. */
typedef struct php_scope_call {
    struct php_scope_call *outer;
    zend_execute_data *frame; /* an internal function's; its arguments are reported */
    zend_object *held;        /* one more reference that the call holds, or NULL */
    zval *result;             /* the function's, or NULL */
    zval saved_this;          /* for the fiber, while it reports */
} php_scope_call;

/* The engine's get_gc for a Fiber in which `calls`, innermost first, are suspended. */
HashTable *php_scope_get_gc_around_calls(zend_object_get_gc_t get_gc, zend_object *fiber,
                                         php_scope_call *calls, zval **table, int *count);
void php_scope_report_calls(const php_scope_call *calls, zend_get_gc_buffer *buffer);

#pragma GCC visibility pop

#endif
