/* The end of zend_odbc_globals, and the start of odbc_link, of ext/odbc/php_odbc_includes.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_ODBC_H
#define PHP_SCOPE_ENGINE_PRIVATE_ODBC_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

/* From 8.4 on a connection is an object, which odbc_connect() returns again for the same arguments.
 */
#define PHP_SCOPE_ODBC_REUSES_LINKS (PHP_VERSION_ID >= 80400)

typedef struct engine_odbc_error {
    char state[6];
    char message[512]; /* SQL_MAX_MESSAGE_LENGTH */
} engine_odbc_error;

typedef struct engine_odbc_globals {
    zend_long default_cursor_type;
    engine_odbc_error error;
#if PHP_SCOPE_ODBC_REUSES_LINKS
    HashTable links; /* not counted */
#else
    void *unused[2];
#endif
} engine_odbc_globals;

typedef struct engine_odbc_link {
    void *connection; /* NULL once it is closed */
    zend_string *name;
} engine_odbc_link;

const char *php_scope_probe_odbc(void);
engine_odbc_globals *php_scope_odbc_globals(void);

#pragma GCC visibility pop

#endif
