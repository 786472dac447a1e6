/* The end of zend_mysqli_globals, of ext/mysqli/php_mysqli_structs.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_MYSQLI_H
#define PHP_SCOPE_ENGINE_PRIVATE_MYSQLI_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_mysqli_error {
    zend_long number;
    char *message;
} engine_mysqli_error;

typedef struct engine_mysqli_globals {
    engine_mysqli_error error;
    zend_long report_mode;
    bool rolls_back_when_cached;
} engine_mysqli_globals;

const char *php_scope_probe_mysqli(void);
engine_mysqli_globals *php_scope_mysqli_globals(void);

#pragma GCC visibility pop

#endif
