/* The start of zend_assert_globals, of ext/standard/assert.c. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_ASSERTIONS_H
#define PHP_SCOPE_ENGINE_PRIVATE_ASSERTIONS_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_assert_globals {
    zval callback;
    char *configured_callback;
    bool active;
} engine_assert_globals;

const char *php_scope_probe_assertions(void);
engine_assert_globals *php_scope_assert_globals(void);

#pragma GCC visibility pop

#endif
