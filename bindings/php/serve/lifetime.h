/* The values that a parked request holds. */
#ifndef PHP_SCOPE_SERVE_LIFETIME_H
#define PHP_SCOPE_SERVE_LIFETIME_H

#include "request.h"

#pragma GCC visibility push(hidden)

void php_scope_visit_request(void *state, scope_visitor_t *visitor, void *context);
void php_scope_destroy_request(void *state, void *context);

#pragma GCC visibility pop

#endif
