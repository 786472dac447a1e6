/* Redirects the calls that loaded programs and libraries make to the C library. */
#ifndef PHP_SCOPE_SERVE_WAITS_IMPORTS_H
#define PHP_SCOPE_SERVE_WAITS_IMPORTS_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Whose imports are rewritten. */
enum {
    PHP_SCOPE_IN_PHP = 1 << 0,     /* PHP itself, and the extensions that wait */
    PHP_SCOPE_IN_CLIENTS = 1 << 1, /* libpq, libcurl and libmemcached */
    PHP_SCOPE_IN_SQLITE = 1 << 2,
};

typedef struct php_scope_import {
    const char *name; /* NULL ends a table */
    void (*hook)(void);
    unsigned where;
} php_scope_import;

#define PHP_SCOPE_IMPORT(name, hook, where)                                                        \
    {                                                                                              \
        name, (void (*)(void))(hook), where                                                        \
    }

/* Whether this platform's relocations are known. */
bool php_scope_can_rewrite_imports(void);
/* `tables` ends with NULL. Our own imports stay, so a hook calls the real function by its name. */
void php_scope_rewrite_imports(const php_scope_import *const *tables);

#pragma GCC visibility pop

#endif
