/* Calls to the server's Exchange. */
#ifndef PHP_SCOPE_SERVE_CLIENT_EXCHANGE_H
#define PHP_SCOPE_SERVE_CLIENT_EXCHANGE_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* These return false, or NULL, if the Exchange threw or must no longer be called. */
zend_string *php_scope_exchange_read(php_scope_request *request, size_t length);
bool php_scope_exchange_sleep(php_scope_request *request, double seconds);
/* start() unless `headers` is NULL, and then write() unless `bytes` is. */
void php_scope_exchange_send(php_scope_request *request, zend_array *headers, zend_string *bytes);
bool php_scope_exchange_is_streaming(const php_scope_request *request);
bool php_scope_exchange_is_flushable(const php_scope_request *request);
/* Does nothing unless it is a FlushableExchange. */
void php_scope_exchange_flush(php_scope_request *request);
/* Does nothing unless it is a FinishableExchange. */
void php_scope_exchange_finish(php_scope_request *request);
void php_scope_exchange_abort(php_scope_request *request);

/* Shortcuts through an Exchange that is written in C. They run no PHP code. */
typedef struct php_scope_native_exchange {
    const zend_class_entry *ce; /* the parent of its class, or NULL */
    /* Returns whether it has taken what start() and write() would be given. */
    bool (*hold)(zend_object *exchange, int status, zend_array *headers, zend_string *bytes);
    /* What the server has made of `query`, as parse_str() would; or NULL. Borrowed. */
    zend_array *(*parsed_query)(zend_object *exchange, const zend_string *query);
} php_scope_native_exchange;

extern php_scope_native_exchange php_scope_native;

static zend_always_inline bool php_scope_has_native_exchange(const php_scope_request *request)
{
    return php_scope_native.ce && request->exchange &&
           request->exchange->ce->parent == php_scope_native.ce;
}

/* Makes PHP see that nobody is listening. */
void php_scope_lose_client(php_scope_request *request);
/* Makes `exception`, or else a new Error, what serve() will throw. */
void php_scope_fail(php_scope_request *request, zend_object *exception);
void php_scope_fail_with_error(php_scope_request *request, const char *message);

#pragma GCC visibility pop

#endif
