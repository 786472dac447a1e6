/* max_execution_time, as each request's own CPU time. */
#ifndef PHP_SCOPE_SERVE_TIME_LIMIT_H
#define PHP_SCOPE_SERVE_TIME_LIMIT_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Starts it afresh, for the current request, from its setting. */
void php_scope_start_time_limit(php_scope_request *request);

#pragma GCC visibility pop

#endif
