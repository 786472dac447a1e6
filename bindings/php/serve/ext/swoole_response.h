/* Answers a request of Swoole's HTTP server. */
#ifndef PHP_SCOPE_SERVE_EXT_SWOOLE_RESPONSE_H
#define PHP_SCOPE_SERVE_EXT_SWOOLE_RESPONSE_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* The arguments of SwooleResponse::answer(). */
typedef struct php_scope_swoole_answer {
    zend_object *handler;
    zend_array *variables;
    zend_object *server;
    zend_object *request;
    zend_object *response;
    zend_object *instance; /* or NULL */
} php_scope_swoole_answer;

/* `frame` is an internal function's. `class` extends SwooleResponse. */
void php_scope_answer_swoole(zend_execute_data *frame, zend_class_entry *class,
                             const php_scope_swoole_answer *given);

#pragma GCC visibility pop

#endif
