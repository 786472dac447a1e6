/* A request's life. Call both with its scope current. */
#ifndef PHP_SCOPE_SERVE_LIFE_CYCLE_H
#define PHP_SCOPE_SERVE_LIFE_CYCLE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Everything before the handler. */
void php_scope_start_request(php_scope_request *request);
/* Everything after the handler. Takes the pending exception, and leaves none. */
void php_scope_end_request(php_scope_request *request);

#pragma GCC visibility pop

#endif
