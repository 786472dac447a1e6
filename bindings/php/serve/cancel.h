/* The scopes that are cancelled with a request. */
#ifndef PHP_SCOPE_SERVE_CANCEL_H
#define PHP_SCOPE_SERVE_CANCEL_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Makes `inner` a list of the Scope objects that were made inside `request`, whose scope that is.
 */
void php_scope_list_inner_scopes(scope_t *scope, const php_scope_request *request, zval *inner);

#pragma GCC visibility pop

#endif
