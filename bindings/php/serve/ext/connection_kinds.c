/* What must be known of each kind of persistent connection in order to lend it. */
#include "connections.h"

#include "../../engine/private/pgsql.h"

#if __has_include("ext/pdo/php_pdo_driver.h")
#include "ext/pdo/php_pdo_driver.h"

/* The persistent list holds one reference. */
static bool pdo_is_referenced(void *connection)
{
    return ((pdo_dbh_t *)connection)->refcount > 1;
}

static bool pdo_is_in_transaction(void *connection)
{
    pdo_dbh_t *pdo = connection;
    return pdo->methods->in_transaction ? pdo->methods->in_transaction(pdo) : pdo->in_txn;
}

static void reset_pdo(void *connection)
{
    pdo_dbh_t *pdo = connection;
    /* Some drivers cannot tell that a statement began one. */
    if (pdo->methods->rollback && (!pdo->methods->in_transaction || pdo_is_in_transaction(pdo))) {
        pdo->methods->rollback(pdo);
        pdo->in_txn = false;
    }
    memcpy(pdo->error_code, PDO_ERR_NONE, sizeof(pdo->error_code));
}
#endif

/* Its `res` is not cleared when that resource is freed. */
static bool stream_is_referenced(void *connection)
{
    const zend_resource *resource = NULL;
    ZEND_HASH_REVERSE_FOREACH_PTR(&EG(regular_list), resource)
    {
        if (resource->ptr == connection) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static void reset_stream(void *connection)
{
    php_stream *stream = connection;
    stream->res = NULL;
    php_stream_context_set(stream, NULL);
}

/* A PgSql\Connection starts with the connection, and nothing counts them. */
static bool pgsql_is_referenced(void *connection)
{
    const zend_class_entry *class = php_scope_find_class("pgsql\\connection");
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        const zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object) && object->ce == class &&
            ((const engine_pgsql_link *)((const char *)object - object->handlers->offset))
                    ->connection == connection) {
            return true;
        }
    }
    return false;
}

static bool pgsql_is_in_transaction(void *connection)
{
    return php_scope_libpq.transaction_status(connection) != 0; /* PQTRANS_IDLE */
}

static void ignore_notice(void *argument, const char *message)
{
    (void)argument, (void)message;
}

static void reset_pgsql(void *connection)
{
    /* The last handler's argument was a PgSql\Connection. */
    php_scope_libpq.set_notice_handler(connection, ignore_notice, NULL);
    if (pgsql_is_in_transaction(connection)) {
        php_scope_libpq.free_result(php_scope_libpq.execute(connection, "ROLLBACK"));
    }
}

static bool is_pooled_by_its_extension(const char *type, const zend_string *name)
{
    const zend_ini_entry *redis_pools = php_scope_ini_entry("redis.pconnect.pooling_enabled");
    return strcmp(type, "MySqli persistent connection") == 0 ||
           (redis_pools && zend_ini_parse_bool(redis_pools->value) &&
            strncmp(ZSTR_VAL(name), "phpredis", strlen("phpredis")) == 0);
}

const php_scope_connection_kind *php_scope_kind_of(zend_resource *entry, const zend_string *name)
{
    static const php_scope_connection_kind kinds[] = {
#if __has_include("ext/pdo/php_pdo_driver.h")
        {"PDO persistent database", pdo_is_referenced, pdo_is_in_transaction, reset_pdo, true},
#endif
        {"persistent stream", stream_is_referenced, NULL, reset_stream, false},
        {"pgsql link persistent", pgsql_is_referenced, pgsql_is_in_transaction, reset_pgsql, true},
        {0},
    };
    const char *type = zend_rsrc_list_get_rsrc_type(entry);
    if (!type || is_pooled_by_its_extension(type, name)) {
        return NULL;
    }
    const php_scope_connection_kind *kind = kinds;
    while (kind->type && strcmp(kind->type, type) != 0) {
        kind++;
    }
    return kind;
}
