/* The start of zend_gmp_globals, of ext/gmp/php_gmp.h, which needs GMP's own header. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_GMP_H
#define PHP_SCOPE_ENGINE_PRIVATE_GMP_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_gmp_globals {
    bool is_seeded;
    void *generator[4]; /* gmp_randstate_t */
} engine_gmp_globals;

const char *php_scope_probe_gmp(void);

#pragma GCC visibility pop

#endif
