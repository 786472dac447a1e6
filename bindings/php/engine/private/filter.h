/* The start of zend_filter_globals, of ext/filter/php_filter.h, which is not always installed. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_FILTER_H
#define PHP_SCOPE_ENGINE_PRIVATE_FILTER_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_filter_globals {
    zval arrays[5]; /* POST, GET, COOKIE, ENV, SERVER */
    zend_long default_filter;
} engine_filter_globals;

const char *php_scope_probe_filter(void);

#pragma GCC visibility pop

#endif
