/* Cancelling a scope. */
#ifndef PHP_SCOPE_SCOPE_CANCEL_H
#define PHP_SCOPE_SCOPE_CANCEL_H

#include "cancellation.h"

#pragma GCC visibility push(hidden)

/* A layer above may set it, to be told of each scope before PHP's listeners are. It may add to
 * the list of fibers that are due a Cancelled. */
extern void (*php_scope_cancel_hook)(scope_t *scope, zval *reason, zval *fibers);

/* As Scope\cancel(). `reason` is a Throwable or null. */
void php_scope_cancel(scope_t *scope, zval *reason);
/* Whether the fiber has yet to get its Cancelled. */
bool php_scope_is_due_cancelled(const zend_fiber *fiber);
/* For a switch observer: whether an exception that it leaves pending reaches the code in `to`. */
bool php_scope_can_throw_into(zend_fiber_context *from, zend_fiber_context *to);
/* Whether `from` ends by passing on the Cancelled that it got. */
bool php_scope_passes_cancelled_on(zend_fiber_context *from);

#pragma GCC visibility pop

#endif
