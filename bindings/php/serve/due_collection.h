/* A run of the cycle collector between two requests. */
#ifndef PHP_SCOPE_SERVE_DUE_COLLECTION_H
#define PHP_SCOPE_SERVE_DUE_COLLECTION_H

#pragma GCC visibility push(hidden)

/* For a request that ends with something that others may be waiting for. php-fpm would release
 * that, and here it may be garbage. */
void php_scope_collect_after_request(void);

#pragma GCC visibility pop

#endif
