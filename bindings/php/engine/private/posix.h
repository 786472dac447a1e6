/* The start of zend_posix_globals, of ext/posix/php_posix.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_POSIX_H
#define PHP_SCOPE_ENGINE_PRIVATE_POSIX_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_posix_globals {
    int last_error;
} engine_posix_globals;

const char *php_scope_probe_posix(void);

#pragma GCC visibility pop

#endif
