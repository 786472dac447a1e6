/* A server's sockets, watched through the poller. A turn of a loop that is built on select() would
 * otherwise cost something for each client that is merely connected. */
#ifndef PHP_SCOPE_SERVE_WAITS_WATCHED_SOCKETS_H
#define PHP_SCOPE_SERVE_WAITS_WATCHED_SOCKETS_H

#include "loop.h"

#pragma GCC visibility push(hidden)

/* False if it cannot be watched. If it is already, it only gets the new listener. */
bool php_scope_watch_socket(zend_resource *stream, int number, zend_object *listener);
/* False if it was not watched. */
bool php_scope_unwatch_socket(const zend_resource *stream);
/* As the script ends. */
void php_scope_forget_watched_sockets(void);

#pragma GCC visibility pop

#endif
