/* The waiter of requests: it sleeps through the current request's Exchange. */
#ifndef PHP_SCOPE_SERVE_CLIENT_WAITING_H
#define PHP_SCOPE_SERVE_CLIENT_WAITING_H

#include "../../scope/waiter.h"

#pragma GCC visibility push(hidden)

/* Waits for another fiber of the current request, for at most default_socket_timeout. Returns
 * whether `is_over` came to hold. */
bool php_scope_wait_for_fiber(bool (*is_over)(php_scope_wait *wait), void *subject);

#pragma GCC visibility pop

#endif
