/* php-fpm closes a request's connections as it ends. Here one in a garbage cycle stays open, and
 * would keep its transaction's locks until the collector happened to run. */
#include "../../engine/private/pgsql.h"
#include "../due_collection.h"
#include "../request_state.h"

#include "zend_weakrefs.h"

#if __has_include("ext/mysqli/php_mysqli_structs.h")
#include "ext/mysqli/php_mysqli_structs.h"

static bool mysqli_has_transaction(zend_object *object)
{
    const MYSQLI_RESOURCE *resource = php_mysqli_fetch_object(object)->ptr;
    const MYSQLND *link = resource && resource->ptr ? ((MY_MYSQL *)resource->ptr)->mysql : NULL;
    return link && link->data &&
           (link->data->upsert_status->server_status & SERVER_STATUS_IN_TRANS);
}
#else
#define mysqli_has_transaction NULL
#endif

#if __has_include("ext/pdo/php_pdo_driver.h")
#include "ext/pdo/php_pdo_driver.h"

static bool pdo_has_transaction(zend_object *object)
{
    pdo_dbh_t *pdo = php_pdo_dbh_fetch_inner(object);
    /* In SQLite a cursor locks the file too. */
    if (pdo->driver && strcmp(pdo->driver->driver_name, "sqlite") == 0) {
        return true;
    }
    bool can_tell = pdo->driver && pdo->driver_data && pdo->methods->in_transaction;
    return can_tell ? pdo->methods->in_transaction(pdo) : pdo->in_txn;
}
#else
#define pdo_has_transaction NULL
#endif

static bool pgsql_has_transaction(zend_object *object)
{
    const engine_pgsql_link *link = (void *)((char *)object - object->handlers->offset);
    return link->connection && php_scope_libpq.transaction_status(link->connection) != 0;
}

typedef struct database {
    const char *class_name;
    bool (*has_transaction)(zend_object *object); /* NULL if there is no telling */
    zend_object *(*create)(zend_class_entry *ce);
} database;

enum { MYSQLI, PDO, PGSQL, SQLITE, DATABASE_COUNT };

static database databases[DATABASE_COUNT] = {
    [MYSQLI] = {"mysqli", mysqli_has_transaction, NULL},
    [PDO] = {"pdo", pdo_has_transaction, NULL},
    [PGSQL] = {"pgsql\\connection", pgsql_has_transaction, NULL},
    [SQLITE] = {"sqlite3", NULL, NULL},
};

typedef struct own_connections {
    HashTable *databases; /* by object, weakly */
} own_connections;

static void destroy(void *state)
{
    HashTable *table = ((own_connections *)state)->databases;
    php_scope_empty_weak_table(table);
    zend_array_destroy(table);
}

static void copy(void *state, const void *origin)
{
    (void)origin;
    ((own_connections *)state)->databases = zend_new_array(0);
}

static const php_scope_request_state kind;

static void look_for_transactions(php_scope_request *request)
{
    const own_connections *own = php_scope_claimed_state(request, &kind);
    zend_ulong key = 0;
    const zval *index = NULL;
    if (!own) {
        return;
    }
    ZEND_HASH_FOREACH_NUM_KEY_VAL(own->databases, key, index)
    {
        const database *known = &databases[Z_LVAL_P(index)];
        if (!known->has_transaction || known->has_transaction(zend_weakref_key_to_object(key))) {
            php_scope_collect_after_request();
        }
    }
    ZEND_HASH_FOREACH_END();
}

static const php_scope_request_state kind = {
    .size = sizeof(own_connections),
    .end = look_for_transactions,
    .copy = copy,
    .destroy = destroy,
    .is_not_inherited = true,
};

static zend_object *note_connection(zend_object *object, int index)
{
    const own_connections *own = php_scope_claim_state(&kind);
    if (own) {
        zval value;
        ZVAL_LONG(&value, index);
        zend_weakrefs_hash_add(own->databases, object, &value);
    }
    return object;
}

/* These make their link without its class's handler. */
#define MYSQLI_OPENERS(X) X(mysqli_connect) X(mysqli_init)
#define DEFINE_OPENER(name)                                                                        \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        if (Z_TYPE_P(return_value) == IS_OBJECT) {                                                 \
            note_connection(Z_OBJ_P(return_value), MYSQLI);                                        \
        }                                                                                          \
    }
MYSQLI_OPENERS(DEFINE_OPENER)

#define DEFINE_CREATOR(index)                                                                      \
    static zend_object *create_##index(zend_class_entry *ce)                                       \
    {                                                                                              \
        return note_connection(databases[index].create(ce), index);                                \
    }
DEFINE_CREATOR(MYSQLI)
DEFINE_CREATOR(PDO)
DEFINE_CREATOR(PGSQL)
DEFINE_CREATOR(SQLITE)

/* With the subclasses of drivers that are registered already. */
static void hook_class(database *known, zend_object *(*creator)(zend_class_entry *ce))
{
    zend_class_entry *base = php_scope_find_class(known->class_name);
    zend_class_entry *ce = NULL;
    if (!base) {
        return;
    }
    known->create = base->create_object;
    ZEND_HASH_REVERSE_FOREACH_PTR(CG(class_table), ce)
    {
        if (ce == base || ce->parent == base) {
            ce->create_object = creator;
        }
        if (ce == base) {
            break;
        }
    }
    ZEND_HASH_FOREACH_END();
}

static bool hook_classes(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    MYSQLI_OPENERS(WRAP)
    hook_class(&databases[MYSQLI], create_MYSQLI);
    hook_class(&databases[PDO], create_PDO);
    hook_class(&databases[PGSQL], create_PGSQL);
    hook_class(&databases[SQLITE], create_SQLITE);
    return true;
}

static void add_state(void)
{
    php_scope_add_request_state(&kind);
}

const php_scope_feature php_scope_transactions_in_garbage_feature = {
    .startup = hook_classes,
    .first_use = add_state,
};
/* So that ext/sqlite3 starts first, if it is loaded at all. */
const php_scope_feature php_scope_sqlite3_feature = {.module = "sqlite3"};
