/* What must be known of each kind of persistent connection in order to lend it. */
#include "connections.h"

#include "../../engine/private/pgsql.h"

#if __has_include("ext/pdo/php_pdo_driver.h")
#include "ext/pdo/php_pdo_driver.h"

/* The persistent list holds one reference. */
static bool pdo_is_referenced(void *connection, zend_long *clue)
{
    (void)clue;
    return ((pdo_dbh_t *)connection)->refcount > 1;
}

static bool pdo_is_in_transaction(void *connection)
{
    pdo_dbh_t *pdo = connection;
    return pdo->methods->in_transaction ? pdo->methods->in_transaction(pdo) : pdo->in_txn;
}

static bool reset_pdo(void *connection)
{
    pdo_dbh_t *pdo = connection;
    /* Some drivers cannot tell that a statement began one. */
    if (pdo->methods->rollback && (!pdo->methods->in_transaction || pdo_is_in_transaction(pdo))) {
        pdo->methods->rollback(pdo);
        pdo->in_txn = false;
    }
    memcpy(pdo->error_code, PDO_ERR_NONE, sizeof(pdo->error_code));
    return true;
}
#endif

/* Its `res` is not cleared when that resource is freed. */
static bool stream_is_referenced(void *connection, zend_long *clue)
{
    /* Most borrowers never connect. php_stream_from_persistent_id() sets it for one that does. */
    if (!((php_stream *)connection)->res) {
        return false;
    }
    const zend_resource *resource = zend_hash_index_find_ptr(&EG(regular_list), *clue);
    if (resource && resource->ptr == connection) {
        return true;
    }
    ZEND_HASH_REVERSE_FOREACH_PTR(&EG(regular_list), resource)
    {
        if (resource->ptr == connection) {
            *clue = resource->handle;
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static bool reset_stream(void *connection)
{
    php_stream *stream = connection;
    stream->res = NULL;
    php_stream_context_set(stream, NULL);
    return true;
}

static bool pgsql_is_in_transaction(void *connection)
{
    return php_scope_libpq.transaction_status(connection) != 0; /* PQTRANS_IDLE */
}

static void ignore_notice(void *argument, const char *message)
{
    (void)argument, (void)message;
}

static bool reset_pgsql(void *connection)
{
    /* The last handler's argument was a PgSql\Connection. */
    php_scope_libpq.set_notice_handler(connection, ignore_notice, NULL);
    if (pgsql_is_in_transaction(connection)) {
        php_scope_libpq.free_result(php_scope_libpq.execute(connection, "ROLLBACK"));
    }
    /* pg_pconnect() does not look whether the socket has been closed. */
    return php_scope_libpq.consume_input(connection);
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
        {"PDO persistent database", pdo_is_referenced, pdo_is_in_transaction, reset_pdo, true,
         false},
#endif
        {"persistent stream", stream_is_referenced, NULL, reset_stream, false, false},
        {"pgsql link persistent", php_scope_has_referrer, pgsql_is_in_transaction, reset_pgsql,
         true, false},
        {"Memcached persistent connection", php_scope_has_referrer, NULL, NULL, false, false},
        {0},
    };
    const char *type = zend_rsrc_list_get_rsrc_type(entry);
    if (!type || is_pooled_by_its_extension(type, name)) {
        return NULL;
    }
    /* mysqlnd_vio::open_tcp_or_unix() lists its stream, by an address, while it connects. */
    static const php_scope_connection_kind connecting = {.is_lent_on_demand = true,
                                                         .leaves_unseen = true};
    if (strcmp(type, "persistent stream") == 0 && strncmp(ZSTR_VAL(name), "0x", 2) == 0) {
        return &connecting;
    }
    const php_scope_connection_kind *kind = kinds;
    while (kind->type && strcmp(kind->type, type) != 0) {
        kind++;
    }
    return kind;
}
