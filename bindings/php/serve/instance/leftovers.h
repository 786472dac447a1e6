/* What a request of an instance leaves running. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_LEFTOVERS_H
#define PHP_SCOPE_SERVE_INSTANCE_LEFTOVERS_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* Cancels it, and waits until it has unwound. False if some of it could still run. */
bool php_scope_unwind_leftovers(php_scope_request *request);

#pragma GCC visibility pop

#endif
