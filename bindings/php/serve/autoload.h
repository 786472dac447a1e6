/* Loading classes while requests are suspended. */
#ifndef PHP_SCOPE_SERVE_AUTOLOAD_H
#define PHP_SCOPE_SERVE_AUTOLOAD_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* If `frame` is declaring a class that still lacks a parent or a type, hides it until the running
 * fiber is back. */
void php_scope_set_unlinked_class_aside(const zend_execute_data *frame);

#pragma GCC visibility pop

#endif
