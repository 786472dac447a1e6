/* Catching the jump that a fatal error makes, and turning it into the request's exit. */
#ifndef PHP_SCOPE_SERVE_GUARD_H
#define PHP_SCOPE_SERVE_GUARD_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* Calls `body`. In a request, a jump out of it becomes a pending exit, and the worker retires. */
void php_scope_guard(void (*body)(void *argument), void *argument);
/* For an internal function that ends the script by jumping, when it has answered. Unless that loses
 * other frames, the worker goes on. Returns whether it jumped. */
bool php_scope_guard_final_call(zif_handler function, INTERNAL_FUNCTION_PARAMETERS);
/* For an internal function that catches a jump of its own, and goes on. Returns whether it did. */
bool php_scope_guard_catching_call(zif_handler function, INTERNAL_FUNCTION_PARAMETERS);
/* For a fiber context that has ended with a jump. */
void php_scope_guard_context(zend_fiber_transfer *transfer);

/* Call in a fiber that has just been resumed to be dropped. */
void php_scope_note_dropped_fiber(void);
/* Call just before a fatal error's jump. */
void php_scope_announce_jump(int type, zend_string *file, uint32_t line, zend_string *message);
/* Back in the root scope, after a jump that nothing caught. */
void php_scope_note_process_end(void);
/* The request whose fatal error ends the process, or NULL. */
php_scope_request *php_scope_failed_request(void);

#pragma GCC visibility pop

#endif
