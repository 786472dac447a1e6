/* Making requests. */
#ifndef PHP_SCOPE_SERVE_SERVE_H
#define PHP_SCOPE_SERVE_SERVE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* How requests get into instances. `object` is a Scope\Instance. */
typedef struct php_scope_host_hook {
    zend_class_entry *ce;
    /* What a request would start from. NULL, after throwing an Error, if it cannot serve now. */
    php_scope_request *(*origin)(zend_object *object);
    /* Before the request's scope is entered, and after it is left. */
    void (*admit)(zend_object *object, php_scope_request *request);
    void (*dismiss)(zend_object *object);
    /* Before the scope of a throwaway request is entered. It gets the statics of the instance
     * whose php_scope_maker has that number; for 0, copies of the root's. */
    void (*set_apart)(scope_t *scope, zend_ulong instance);
} php_scope_host_hook;

/* Filled in MINIT. */
extern php_scope_host_hook php_scope_host;

/* Set in MINIT if requests can be kept apart in the coroutines of the Swoole that is loaded. */
extern bool php_scope_serves_in_coroutines;

/* Throws an Error, and returns false, if settings or extensions stand in the way. */
bool php_scope_can_keep_requests_apart(void);
/* Scope\serve(), for the internal function whose `frame` is running. `instance` may be NULL. */
void php_scope_serve(zend_execute_data *frame, zend_object *handler, zend_array *server,
                     zend_object *exchange, zend_object *instance);
/* Makes `scope` a request that has yet to start. `origin` is NULL for the server. Returns NULL
 * after throwing. */
php_scope_request *php_scope_new_request(scope_t *scope, php_scope_request *origin);
/* Calls `body` in a request that has no input and no client. `instance` is for `set_apart`. */
void php_scope_run_in_throwaway_request(void (*body)(void *argument), void *argument,
                                        zend_ulong instance);

#pragma GCC visibility pop

#endif
