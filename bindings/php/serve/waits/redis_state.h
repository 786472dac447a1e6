/* What a Redis connection remembers of its user's commands, and would hold against its next user.
 */
#ifndef PHP_SCOPE_SERVE_WAITS_REDIS_STATE_H
#define PHP_SCOPE_SERVE_WAITS_REDIS_STATE_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* 0 if it remembers nothing. */
typedef uint8_t php_scope_redis_state;

php_scope_redis_state php_scope_redis_after_command(php_scope_redis_state state, const char *name,
                                                    size_t length, bool has_arguments);
/* Follows the commands in what a client writes. It stops at the first thing that is none. */
php_scope_redis_state php_scope_redis_after_writing(php_scope_redis_state state,
                                                    const zend_string *bytes);

#pragma GCC visibility pop

#endif
