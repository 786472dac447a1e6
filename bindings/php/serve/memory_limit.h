/* The process's memory limit, which one request can meet for all. */
#ifndef PHP_SCOPE_SERVE_MEMORY_LIMIT_H
#define PHP_SCOPE_SERVE_MEMORY_LIMIT_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* After it was met: makes room for the other requests to finish, and retires. */
void php_scope_give_up_memory(void);
/* At a switch: an error that the engine has yet to report stays with the request that caused it.
 * NULL is the server. */
void php_scope_move_memory_errors(php_scope_request *out, php_scope_request *in);

/* Requests can fill the heap to just under the limit, and the server's next allocation would end
 * the process. So while the heap is nearly full, the limit is higher for as long as the server
 * runs. */
extern PHP_SCOPE_PER_THREAD bool php_scope_is_reserve_open_template;
#define php_scope_is_reserve_open PHP_SCOPE_THREAD_COPY(php_scope_is_reserve_open_template)
void php_scope_open_reserve_if_needed(void);
void php_scope_close_reserve(void);

#pragma GCC visibility pop

#endif
