/* Where a request may be suspended. */
#ifndef PHP_SCOPE_SERVE_CLIENT_SAFE_POINTS_H
#define PHP_SCOPE_SERVE_CLIENT_SAFE_POINTS_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* Optional: whether no other request can reach `object`, so that its __get() is no obstacle. */
extern bool (*php_scope_is_private_object)(zend_object *object);
/* How many autoloaders the running fiber is in. */
extern PHP_SCOPE_PER_THREAD uint32_t php_scope_autoload_depth_template;
#define php_scope_autoload_depth PHP_SCOPE_THREAD_COPY(php_scope_autoload_depth_template)

/* Whether the running code could call a method that suspends. */
bool php_scope_can_suspend(void);
/* Whether the current request may be suspended here without having asked. `accepts` judges the
 * innermost frame, and the frames beneath it must be known to be harmless. */
bool php_scope_may_suspend_unasked(const php_scope_request *request,
                                   bool (*accepts)(const zend_execute_data *innermost));
/* The same, for code that only prints. */
bool php_scope_is_safe_point(const php_scope_request *request);
/* Suspending any other fiber could stop an event loop. */
bool php_scope_is_own_fiber(const php_scope_request *request);
/* php_output_flush() takes its buffer off the stack while it writes. No other fiber may see that.
 */
bool php_scope_is_flushing_buffer(void);

#pragma GCC visibility pop

#endif
