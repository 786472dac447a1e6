/* Making requests. */
#ifndef PHP_SCOPE_SERVE_SERVE_H
#define PHP_SCOPE_SERVE_SERVE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Calls `body` in a request that has no input and no client. */
void php_scope_run_in_throwaway_request(void (*body)(void *argument), void *argument);

#pragma GCC visibility pop

#endif
