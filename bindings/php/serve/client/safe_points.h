/* Where a request may be suspended. */
#ifndef PHP_SCOPE_SERVE_CLIENT_SAFE_POINTS_H
#define PHP_SCOPE_SERVE_CLIENT_SAFE_POINTS_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* Whether the running code could call a method that suspends. */
bool php_scope_can_suspend(void);
/* Whether code that only prints may be suspended here, without having asked. */
bool php_scope_is_safe_point(const php_scope_request *request);
/* Suspending any other fiber could stop an event loop. */
bool php_scope_is_own_fiber(const php_scope_request *request);
/* php_output_flush() takes its buffer off the stack while it writes. No other fiber may see that.
 */
bool php_scope_is_flushing_buffer(void);
/* Keeps other fibers from closing the streams that the running function uses. */
uint32_t php_scope_pin_streams(zend_execute_data *frame);
void php_scope_unpin_streams(zend_execute_data *frame, uint32_t pinned);

#pragma GCC visibility pop

#endif
