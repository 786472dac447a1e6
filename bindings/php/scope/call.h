/* Calling C functions inside a scope. Coming back passes the boundary. */
#ifndef PHP_SCOPE_SCOPE_CALL_H
#define PHP_SCOPE_SCOPE_CALL_H

#include "../engine/held_calls.h"
#include "scope_object.h"

#pragma GCC visibility push(hidden)

void php_scope_run(scope_t *scope, void (*body)(void *argument), void *argument);
/* The same, for an internal function whose body may suspend. `body` gets `call`. */
void php_scope_run_call(scope_t *scope, void (*body)(void *call), php_scope_call *call);

#pragma GCC visibility pop

#endif
