/* The start of zend_sockets_globals, of ext/sockets/php_sockets.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_SOCKETS_H
#define PHP_SCOPE_ENGINE_PRIVATE_SOCKETS_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_sockets_globals {
    int last_error;
} engine_sockets_globals;

const char *php_scope_probe_sockets(void);

#pragma GCC visibility pop

#endif
