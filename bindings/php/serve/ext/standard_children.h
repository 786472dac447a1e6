/* Programs that a request starts. */
#ifndef PHP_SCOPE_SERVE_EXT_STANDARD_CHILDREN_H
#define PHP_SCOPE_SERVE_EXT_STANDARD_CHILDREN_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Calls a function that starts a program. In a request, that program gets the request's
 * environment, and no descriptor but the standard three and those that the function gives it. */
void php_scope_start_program(INTERNAL_FUNCTION_PARAMETERS, zif_handler function);
/* Calls `action` with each of the process's descriptors, from 3 on. */
void php_scope_each_descriptor(void (*action)(int descriptor, void *argument), void *argument);

#pragma GCC visibility pop

#endif
