/* zend_dblib_globals, of ext/pdo_dblib/php_pdo_dblib_int.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_DBLIB_H
#define PHP_SCOPE_ENGINE_PRIVATE_DBLIB_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_dblib_error {
    int severity;
    int system_code;
    int code;
    char *system_text;
    char *text;
    char *state;
    char *last_message;
} engine_dblib_error;

typedef struct engine_dblib_globals {
    engine_dblib_error error;
    char state[6]; /* where `error.state` points */
} engine_dblib_globals;

const char *php_scope_probe_dblib(void);

#pragma GCC visibility pop

#endif
