/* Fatal errors in a request. */
#ifndef PHP_SCOPE_SERVE_FATAL_H
#define PHP_SCOPE_SERVE_FATAL_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* As zend_error(E_ERROR), but with no jump: it leaves the exit of the current request pending. */
void php_scope_raise_fatal_error(const char *message);

#pragma GCC visibility pop

#endif
