/* Swoole starts a connection's pipelined requests at once, and sends each response when it is
 * ready. A client, or a proxy, would take one for another's. So they take turns. */
#ifndef PHP_SCOPE_SERVE_EXT_SWOOLE_PIPELINING_H
#define PHP_SCOPE_SERVE_EXT_SWOOLE_PIPELINING_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_swoole_turn {
    zend_long connection;
    zend_object *response;
    zend_long next_coroutine; /* that waits for this one, or 0 */
} php_scope_swoole_turn;

/* Waits while an earlier request of the connection has yet to be answered. */
void php_scope_begin_swoole_turn(php_scope_swoole_turn *turn, zend_object *request,
                                 zend_object *response);
void php_scope_end_swoole_turn(const php_scope_swoole_turn *turn);

#pragma GCC visibility pop

#endif
