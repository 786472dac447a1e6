/* The start of pdo_sqlite_db_handle, of ext/pdo_sqlite/php_pdo_sqlite_int.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_PDO_SQLITE_H
#define PHP_SCOPE_ENGINE_PRIVATE_PDO_SQLITE_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_pdo_sqlite {
    void *connection;
} engine_pdo_sqlite;

/* Functions of SQLite. */
extern struct php_scope_sqlite {
    bool is_found;
    int (*is_autocommit)(void *connection);
    void *(*next_statement)(void *connection, void *statement);
    int (*reset)(void *statement);
} php_scope_sqlite;

/* Sets `is_found` if the driver is loaded, and its handle is as above. It opens a database in
 * memory, so it needs a running script. */
void php_scope_find_sqlite(void);

#pragma GCC visibility pop

#endif
