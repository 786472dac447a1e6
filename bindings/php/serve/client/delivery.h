/* Hands output to the Exchange. */
#ifndef PHP_SCOPE_SERVE_CLIENT_DELIVERY_H
#define PHP_SCOPE_SERVE_CLIENT_DELIVERY_H

#include "../request.h"

#pragma GCC visibility push(hidden)

void php_scope_send(php_scope_request *request, const char *bytes, size_t length);
void php_scope_flush(php_scope_request *request);
void php_scope_deliver_if_due(php_scope_request *request);
void php_scope_deliver_rest(php_scope_request *request);

#pragma GCC visibility pop

#endif
