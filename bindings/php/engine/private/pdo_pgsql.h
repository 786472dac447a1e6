/* The start of struct pdo_pgsql_lob_self, of ext/pdo_pgsql/php_pdo_pgsql_int.h. It needs no probe:
 * the zval says whether it is an object. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_PDO_PGSQL_H
#define PHP_SCOPE_ENGINE_PRIVATE_PDO_PGSQL_H

#include "../compat.h"

typedef struct engine_pdo_pgsql_large_object {
    zval database;
} engine_pdo_pgsql_large_object;

#endif
