/* The objects that a request leaves in its superglobals. */
#ifndef PHP_SCOPE_SERVE_LEFTOVERS_H
#define PHP_SCOPE_SERVE_LEFTOVERS_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Where PHP calls destructors: before the output is flushed and the session is written. */
void php_scope_destruct_leftovers(php_scope_request *request);
/* After that, removes them. Other values stay, for a fiber that outlives the request. */
void php_scope_release_leftovers(php_scope_request *request);

#pragma GCC visibility pop

#endif
