/* Closures that PHP code has registered to be told of an event. */
#ifndef PHP_SCOPE_SCOPE_LISTENERS_H
#define PHP_SCOPE_SCOPE_LISTENERS_H

#include "runtime.h"

#pragma GCC visibility push(hidden)

/* The body of a function `on_event(Closure $listener)`. `*listeners` starts as NULL. */
void php_scope_add_listener(zend_array **listeners, zend_execute_data *execute_data);
/* Calls them all in the root scope, oldest first. What they throw is left pending. */
void php_scope_call_listeners(zend_array *listeners, uint32_t count, zval *arguments);
void php_scope_free_listeners(zend_array **listeners);

#pragma GCC visibility pop

#endif
