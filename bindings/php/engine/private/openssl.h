/* The start of zend_openssl_globals, and php_openssl_errors, of ext/openssl/php_openssl.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_OPENSSL_H
#define PHP_SCOPE_ENGINE_PRIVATE_OPENSSL_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_openssl_errors {
    int codes[16];
    int top;
    int bottom;
} engine_openssl_errors;

typedef struct engine_openssl_globals {
    engine_openssl_errors *errors;
} engine_openssl_globals;

const char *php_scope_probe_openssl(void);

#pragma GCC visibility pop

#endif
