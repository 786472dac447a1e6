/* Stopping a request. */
#ifndef PHP_SCOPE_SERVE_STOP_H
#define PHP_SCOPE_SERVE_STOP_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Says whose an exit is, unless that is known. `request` is NULL for the process. */
void php_scope_attribute_exit(zend_object *exception, php_scope_request *request);
bool php_scope_is_exit_of(const zend_object *exception, const php_scope_request *request);
/* Call at a switch, when an exception is pending or `in` has exited. */
void php_scope_note_exit(php_scope_request *out, php_scope_request *in);
/* As `exit`, in the current request. */
void php_scope_throw_exit(void);
/* Switches between the request's output layer and one that discards everything. */
void php_scope_set_muted(php_scope_request *request, bool muted);

#pragma GCC visibility pop

#endif
