#include "pdo_sqlite.h"

#include "../modules.h"

#include "zend_exceptions.h"

struct php_scope_sqlite php_scope_sqlite;

#if __has_include("ext/pdo/php_pdo_driver.h")
#include "ext/pdo/php_pdo_driver.h"

/* sqlite3_get_autocommit() only reads a flag, and must see a transaction begin. */
static bool starts_with_connection(void)
{
    zend_class_entry *ce = php_scope_find_class("pdo");
    zval object;
    zval source;
    object_init_ex(&object, ce);
    ZVAL_STRING(&source, "sqlite::memory:");
    zend_call_known_instance_method_with_1_params(ce->constructor, Z_OBJ(object), NULL, &source);
    pdo_dbh_t *database = Z_PDO_DBH_P(&object);
    void *connection = EG(exception) ? NULL : *(void **)database->driver_data;
    bool matches = connection && php_scope_sqlite.is_autocommit(connection) &&
                   database->methods->begin(database) &&
                   !php_scope_sqlite.is_autocommit(connection);
    zend_clear_exception();
    zval_ptr_dtor(&source);
    zval_ptr_dtor(&object);
    return matches;
}

void php_scope_find_sqlite(void)
{
    const zend_module_entry *module = php_scope_module("pdo_sqlite");
    struct php_scope_sqlite *found = &php_scope_sqlite;
    found->is_found =
        module &&
        php_scope_find_export(module, "sqlite3_get_autocommit", (void *)&found->is_autocommit) &&
        php_scope_find_export(module, "sqlite3_next_stmt", (void *)&found->next_statement) &&
        php_scope_find_export(module, "sqlite3_reset", (void *)&found->reset) &&
        starts_with_connection();
}
#endif
