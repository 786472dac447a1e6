/* PDO, with any driver. */
#include "kinds.h"

#if __has_include("ext/pdo/php_pdo_driver.h")
#include "../../../engine/private/pdo_pgsql.h"
#include "../../../engine/private/pdo_sqlite.h"

#include "ext/pdo/php_pdo_driver.h"

static void free_but_driver(zend_object *object, zend_object *remains, zend_object_free_obj_t free);
static void free_driver(zend_object *remains, zend_object *owner);
static bool deallocates(zend_object *object);
static void guard_driver_methods(zend_object_handlers *handlers);

enum { DATABASE, STATEMENT, ROW };
static php_scope_known_class classes[] = {
    [DATABASE] = {.name = "pdo",
                  .is_primary = true,
                  .talks_when_freed = true,
                  .adapt = guard_driver_methods},
    [STATEMENT] = {.name = "pdostatement",
                   .talks_when_freed = true,
                   .free_but = free_but_driver,
                   .free_remains = free_driver,
                   .waits_when_freed = deallocates},
    [ROW] = {.name = "pdorow", .reads_connection = true},
    {0},
};

static pdo_stmt_t *statement_of(zend_object *object)
{
    const zend_class_entry *base = php_scope_base_of(object->ce);
    if (base == classes[ROW].ce) {
        return ((pdo_row_t *)php_scope_front_of(object))->stmt;
    }
    return base == classes[STATEMENT].ce ? php_pdo_stmt_fetch_object(object) : NULL;
}

static void *handle_of(zend_object *object)
{
    if (php_scope_base_of(object->ce) == classes[DATABASE].ce) {
        pdo_dbh_t *database = php_pdo_dbh_fetch_inner(object);
        return database && database->driver ? database : NULL;
    }
    const pdo_stmt_t *statement = statement_of(object);
    return statement ? statement->dbh : NULL;
}

/* ---- Transactions ---- */

static void *sqlite_of(const pdo_dbh_t *database)
{
    return database && php_scope_sqlite.is_found && database->driver_data &&
                   strcmp(database->driver->driver_name, "sqlite") == 0
               ? ((engine_pdo_sqlite *)database->driver_data)->connection
               : NULL;
}

static bool is_in_transaction(zend_object *object)
{
    pdo_dbh_t *database = handle_of(object);
    /* Before PHP 8.4, that driver cannot tell that a statement began one. */
    if (sqlite_of(database)) {
        return !php_scope_sqlite.is_autocommit(sqlite_of(database));
    }
    return database &&
           (database->methods->in_transaction ? database->methods->in_transaction(database)
                                              : database->in_txn);
}

static void roll_back(zend_object *object)
{
    pdo_dbh_t *database = handle_of(object);
    if (database->methods->rollback) {
        database->methods->rollback(database);
    }
    database->in_txn = false;
}

/* SQLite has no socket to sever. A statement that is half read holds a lock too. */
static void unlock(zend_object *object)
{
    void *sqlite = sqlite_of(handle_of(object));
    for (void *statement = NULL;
         sqlite && (statement = php_scope_sqlite.next_statement(sqlite, statement));) {
        php_scope_sqlite.reset(statement);
    }
    if (sqlite && is_in_transaction(object)) {
        roll_back(object);
    }
}

/* ---- Statements ---- */

/* pgsql_stmt_param_hook() points into the strings of variables that are bound. */
static void keep_parameters(php_scope_call_guard *guard, zend_object *object)
{
    const pdo_stmt_t *statement = statement_of(object);
    struct pdo_bound_param_data *bound = NULL;
    if (statement && statement->bound_params) {
        ZEND_HASH_FOREACH_PTR (statement->bound_params, bound) {
            if (Z_ISREF(bound->parameter)) {
                php_scope_keep_value(guard->hold, Z_REFVAL(bound->parameter));
            }
        }
        ZEND_HASH_FOREACH_END();
    }
}

/* Its values may be garbage that the collector is freeing, so only the driver's part stays. */
static void free_but_driver(zend_object *object, zend_object *remains, zend_object_free_obj_t free)
{
    pdo_stmt_t *statement = php_pdo_stmt_fetch_object(object);
    pdo_stmt_t *kept = php_pdo_stmt_fetch_object(remains);
    struct pdo_stmt_methods quiet = {0};
    kept->dbh = statement->dbh;
    kept->methods = statement->methods;
    kept->driver_data = statement->driver_data;
    kept->column_count = statement->column_count;
    if (statement->methods) {
        quiet = *statement->methods;
        quiet.dtor = NULL;
        statement->methods = &quiet;
    }
    free(object);
    statement->methods = NULL;
}

/* With no database object, a driver frees its memory and says nothing. */
static void free_driver(zend_object *remains, zend_object *owner)
{
    if (owner) {
        GC_ADDREF(owner);
        PHP_SCOPE_SET_DATABASE_OBJECT(php_pdo_stmt_fetch_object(remains), owner);
    }
    classes[STATEMENT].engine.free_obj(remains);
}

/* pgsql_stmt_dtor() waits for its DEALLOCATE, which a connection that closes first does not need.
 */
static bool deallocates(zend_object *object)
{
    const pdo_dbh_t *database = handle_of(object);
    return !database->is_persistent && strcmp(database->driver->driver_name, "pgsql") == 0;
}

static ZEND_NAMED_FUNCTION(bury_and_call)
{
    php_scope_call_guard *guard = php_scope_current_guard;
    if (guard->connection) {
        php_scope_bury_orphans(guard->connection, guard);
    }
    if (!guard->is_aborted || !EG(exception)) {
        php_scope_own_handler(EX(func))(execute_data, return_value);
    }
}

/* ---- Rules ---- */

static const php_scope_kind pdo = {
    .classes = classes,
    .handle_of = handle_of,
    .is_in_transaction = is_in_transaction,
    .roll_back = roll_back,
    .close = unlock,
    .buries_before_calls = true,
    .keep = keep_parameters,
};

/* pgsql_lob_read() and its like use the database's connection. */
static zend_object *database_of(const php_stream *stream)
{
    const engine_pdo_pgsql_large_object *object = stream->abstract;
    return object && php_scope_class_of(&pdo, &object->database) ? Z_OBJ(object->database) : NULL;
}

/* A stream that is bound as a large object is read. */
static bool uses_parameters(php_scope_call_guard *guard)
{
    if (!php_scope_uses_arguments(guard)) {
        return false;
    }
    HashTable *parameters = statement_of(Z_OBJ(guard->frame->This))->bound_params;
    struct pdo_bound_param_data *bound = NULL;
    ZEND_HASH_FOREACH_PTR (parameters ? parameters : (HashTable *)&zend_empty_array, bound) {
        if (PDO_PARAM_TYPE(bound->param_type) == PDO_PARAM_LOB &&
            !php_scope_uses_streams_in(guard, &bound->parameter)) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

static bool uses_new(php_scope_call_guard *guard)
{
    const zval *options = php_scope_argument(guard, 4);
    zval *persists = Z_TYPE_P(options) == IS_ARRAY
                         ? zend_hash_index_find(Z_ARRVAL_P(options), PDO_ATTR_PERSISTENT)
                         : NULL;
    return php_scope_uses_arguments(guard) &&
           php_scope_uses_new_connection(guard, persists && Z_TYPE_P(persists) > IS_FALSE);
}

#define PDO_RULE .kind = &pdo, .has_driver = true, .avoids_select = true
static const php_scope_rule reading = {PDO_RULE, .uses = php_scope_uses_own_object};
PHP_SCOPE_DEFINE_RULE(using_pdo, PDO_RULE, .uses = php_scope_uses_arguments,
                      .around = bury_and_call)
PHP_SCOPE_DEFINE_RULE(executing, PDO_RULE, .uses = uses_parameters, .around = bury_and_call)
PHP_SCOPE_DEFINE_RULE(connecting, PDO_RULE, .uses = uses_new, .after = php_scope_after_opening)

/* pdo_hash_methods() makes a driver's own methods for each connection. */
static zend_function *get_method(zend_object **object, zend_string *name, const zval *key)
{
    zend_function *method = classes[DATABASE].engine.get_method(object, name, key);
    if (method && (method->common.fn_flags & ZEND_ACC_NEVER_CACHE)) {
        php_scope_list_function(method, using_pdo);
    }
    return method;
}

static void guard_driver_methods(zend_object_handlers *handlers)
{
    handlers->get_method = get_method;
    php_scope_find_sqlite();
}

static void list_database_class(const zend_class_entry *ce)
{
    if (ce) {
        php_scope_list_names(ce, "__construct connect", connecting);
        php_scope_list_methods(ce, using_pdo);
    }
}

bool php_scope_guard_pdo(const zend_module_entry *module)
{
    static const char *const subclasses[] = {"pdo\\mysql", "pdo\\pgsql",    "pdo\\sqlite",
                                             "pdo\\odbc",  "pdo\\firebird", "pdo\\dblib"};
    (void)module;
    php_scope_learn_classes(&reading);
    list_database_class(classes[DATABASE].ce);
    for (size_t i = 0; i < sizeof(subclasses) / sizeof(subclasses[0]); i++) {
        list_database_class(php_scope_find_class(subclasses[i]));
    }
    if (classes[STATEMENT].ce) {
        php_scope_list_names(classes[STATEMENT].ce, "execute", executing);
        php_scope_list_methods(classes[STATEMENT].ce, using_pdo);
    }
    php_scope_dependent_streams =
        (struct php_scope_dependent_streams){"pdo_pgsql lob stream", &pdo, database_of};
    return true;
}

#else

bool php_scope_guard_pdo(const zend_module_entry *module)
{
    (void)module;
    return false;
}

#endif
