/* A request's environment variables. */
#ifndef PHP_SCOPE_SERVE_EXT_STANDARD_ENVIRONMENT_H
#define PHP_SCOPE_SERVE_EXT_STANDARD_ENVIRONMENT_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Calls a function that starts a process, or otherwise reads `environ` from C, so that it finds the
 * current request's there even on a build with threads. */
void php_scope_call_in_environment(INTERNAL_FUNCTION_PARAMETERS, zif_handler function);

#pragma GCC visibility pop

#endif
