/* Stopping a request, for a reason. */
#ifndef PHP_SCOPE_SERVE_STOP_H
#define PHP_SCOPE_SERVE_STOP_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* A layer above may set it, to be told when a handler is due a Cancelled or an exit. */
extern void (*php_scope_stop_hook)(php_scope_request *request);

/* Records the reason alone, unless the request is over. */
void php_scope_note_stop(php_scope_request *request, php_scope_stop_reason reason);
/* Has the handler unwound when it next runs. What the request prints until then is discarded. */
void php_scope_stop_handler(php_scope_request *request, php_scope_stop_reason reason);
/* As `exit`, in the current request, unless an exception is pending. */
void php_scope_throw_exit(void);
/* The same, in place of any exception that is pending. */
void php_scope_force_exit(void);
/* Switches between the request's output layer and one that discards everything. */
void php_scope_set_muted(php_scope_request *request, bool muted);
/* In the current request, unless its headers were sent. */
void php_scope_set_error_status(void);

/* Has the handler get a Cancelled, and starts the time that the request has left. */
void php_scope_cancel_handler(php_scope_request *request);
bool php_scope_is_past_deadline(const php_scope_request *request);
/* php_scope_stop_handler() for the current request, which has run out of that time. */
void php_scope_stop_at_deadline(php_scope_request *request);

/* Says whose an exit is, unless that is known. `request` is NULL for the process. */
void php_scope_attribute_exit(zend_object *exception, php_scope_request *request);
/* Call when a destructor has thrown, which takes the place of an exit that was unwinding. */
void php_scope_note_replaced_exit(void);
bool php_scope_is_exit_of(const zend_object *exception, const php_scope_request *request);
/* Call at a switch of requests, when an exception or a memory error is pending, or
 * `in->stop.is_due`. */
void php_scope_note_exit(php_scope_request *out, php_scope_request *in);

/* ---- For the boundary ---- */

void php_scope_stop_at_crossing(void);
void php_scope_stop_at_switch(zend_fiber_context *from, zend_fiber_context *to);
void php_scope_stop_at_context_end(zend_fiber_transfer *transfer);

#pragma GCC visibility pop

#endif
