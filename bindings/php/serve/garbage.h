/* What a request leaves in garbage cycles. */
#ifndef PHP_SCOPE_SERVE_GARBAGE_H
#define PHP_SCOPE_SERVE_GARBAGE_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* For a request that ends with something that others may be waiting for. php-fpm would release
 * that, and here it may be garbage. */
void php_scope_collect_after_request(void);

#pragma GCC visibility pop

#endif
