/* Suspends the fiber of a guarded call, and resumes it for the event loop. */
#ifndef PHP_SCOPE_SERVE_WAITS_SUSPENSION_H
#define PHP_SCOPE_SERVE_WAITS_SUSPENSION_H

#include "hold.h"
#include "loop.h"

#pragma GCC visibility push(hidden)

/* Once there is a loop. `owns_fiber` is that of Scope\enable_waits(), and may be NULL. */
void php_scope_allow_suspending(zend_object *owns_fiber);
/* As the script ends: gives up on the calls that nothing has unwound. */
void php_scope_end_suspending(void);

/* As a request begins. */
void php_scope_note_serving_fiber(zend_fiber *fiber);
bool php_scope_may_suspend(const php_scope_call_guard *guard);
/* Until one of `fds` may be ready, `deadline`, or php_scope_wake(). An exception that comes
 * meanwhile aborts the call. False if it could not suspend. */
bool php_scope_suspend(php_scope_call_guard *guard, const struct pollfd *fds, nfds_t count,
                       php_scope_time deadline);
/* Once a call that has a hold has returned, or a fatal error has left it. */
void php_scope_finish_suspending(php_scope_call_guard *guard);

/* Wakes the calls that a cancelled scope concerns: for a request's scope, all of the request's. */
void php_scope_wake_cancelled(php_scope_request *request, const scope_t *scope);
void php_scope_wake_handler(php_scope_request *request);

#pragma GCC visibility pop

#endif
