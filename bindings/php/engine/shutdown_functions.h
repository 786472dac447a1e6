/* The list of register_shutdown_function(). */
#ifndef PHP_SCOPE_ENGINE_SHUTDOWN_FUNCTIONS_H
#define PHP_SCOPE_ENGINE_SHUTDOWN_FUNCTIONS_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* `function` is called with no arguments, before those that are there. */
void php_scope_prepend_shutdown_function(zend_internal_function *function);

#pragma GCC visibility pop

#endif
