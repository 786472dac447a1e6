#include "ownership.h"

#include "../../session/session.h"

#include "zend_weakrefs.h"

static PHP_SCOPE_PER_THREAD HashTable by_object; /* weakly, so that a record goes with its object */
static PHP_SCOPE_PER_THREAD HashTable by_handle;
#define by_object PHP_SCOPE_THREAD_COPY(by_object)
#define by_handle PHP_SCOPE_THREAD_COPY(by_handle)

#define CONNECTION(link, member) PHP_SCOPE_LINKED(link, php_scope_connection, member)

php_scope_holdings *php_scope_holdings_of(php_scope_instance *instance)
{
    if (!instance->connections) {
        instance->connections = ecalloc(1, sizeof(php_scope_holdings));
    }
    return instance->connections;
}

php_scope_instance *php_scope_opener(void)
{
    php_scope_instance *instance = php_scope_current_instance;
    return instance && !php_scope_is_in_shared_code() && !php_scope_session_is_in_root_handler()
               ? instance
               : NULL;
}

void php_scope_touch_root(void)
{
    if (php_scope_current_instance && php_scope_current_request) {
        php_scope_current_request->never_suspends_unasked = true;
    }
}

void php_scope_own_socket(int number)
{
    php_scope_instance *opener = php_scope_opener();
    php_scope_assign_descriptor(number, PHP_SCOPE_SOCKET, opener ? opener->number : 0,
                                opener ? &php_scope_holdings_of(opener)->sockets : NULL);
    if (!opener) {
        php_scope_touch_root();
    }
}

void php_scope_give_to_driver(const php_scope_call_guard *guard, int number)
{
    php_scope_assign_descriptor(number, PHP_SCOPE_DRIVER_SOCKET, 0,
                                guard && guard->connection ? &guard->connection->sockets : NULL);
}

void php_scope_notice_driver_socket(const php_scope_call_guard *guard, int number)
{
    const php_scope_descriptor *known = php_scope_find_descriptor(number);
    const php_scope_link *list = guard->connection ? &guard->connection->sockets : NULL;
    bool is_drivers = known && known->use == PHP_SCOPE_DRIVER_SOCKET;
    bool is_unknown = !known || known->use == PHP_SCOPE_UNKNOWN_DESCRIPTOR;
    if (number >= 0 && (is_unknown || (is_drivers && known->list != list))) {
        php_scope_give_to_driver(guard, number);
    }
}

/* ---- Records ---- */

php_scope_connection *php_scope_connection_in(zend_object *object)
{
    return zend_hash_index_find_ptr(&by_object, zend_object_to_weakref_key(object));
}

php_scope_connection *php_scope_connection_with(const void *handle)
{
    return zend_hash_index_find_ptr(&by_handle, php_scope_key_of(handle));
}

php_scope_connection *php_scope_new_connection(const php_scope_kind *kind)
{
    php_scope_instance *opener = php_scope_opener();
    if (!opener) {
        return NULL;
    }
    php_scope_connection *connection = emalloc(sizeof(*connection));
    *connection = (php_scope_connection){
        .kind = kind, .instance = opener->number, .owner = php_scope_holdings_of(opener)};
    php_scope_list_append(&connection->owner->connections, &connection->in_connections);
    php_scope_list_append(&connection->owner->used, &connection->in_used);
    return connection;
}

void php_scope_mark_persistent(php_scope_connection *connection)
{
    if (connection->owner && !connection->in_persistent.next) {
        php_scope_list_append(&connection->owner->persistent, &connection->in_persistent);
    }
}

/* Another object on the same persistent connection. */
static php_scope_connection *find_sharer(const php_scope_connection *connection)
{
    if (!connection->in_persistent.next) {
        return NULL;
    }
    PHP_SCOPE_EACH_LINK(link, &connection->owner->persistent)
    {
        php_scope_connection *other = CONNECTION(link, in_persistent);
        if (other != connection && other->handle == connection->handle) {
            return other;
        }
    }
    return NULL;
}

static void forget_handle(php_scope_connection *connection)
{
    if (!connection->handle || php_scope_connection_with(connection->handle) != connection) {
        return;
    }
    php_scope_connection *sharer = find_sharer(connection);
    if (sharer) {
        zend_hash_index_update_ptr(&by_handle, php_scope_key_of(connection->handle), sharer);
    } else {
        zend_hash_index_del(&by_handle, php_scope_key_of(connection->handle));
    }
}

bool php_scope_is_connection_busy(const php_scope_connection *connection)
{
    return php_scope_is_busy(php_scope_key_of(connection->object)) ||
           php_scope_is_busy(php_scope_key_of(connection->handle)) ||
           (connection->in_persistent.next &&
            php_scope_is_busy(php_scope_key_of(connection->owner)));
}

static void free_orphans(php_scope_connection *connection, zend_object *owner,
                         php_scope_call_guard *guard)
{
    php_scope_call_guard *running = php_scope_current_guard;
    php_scope_current_guard = guard;
    for (php_scope_link *link = NULL; (link = php_scope_list_take(&connection->orphans));) {
        php_scope_orphan *orphan = PHP_SCOPE_LINKED(link, php_scope_orphan, in_connection);
        /* A connection that was abandoned in the middle of a call must be left alone. */
        if (php_scope_guards_are_on) {
            orphan->free(orphan->remains, owner);
        }
        efree(orphan);
    }
    php_scope_current_guard = running;
}

void php_scope_bury_orphans(php_scope_connection *connection, php_scope_call_guard *guard)
{
    zend_object *owner = connection->object;
    if (owner && php_scope_list_first(&connection->orphans) &&
        !php_scope_is_connection_busy(connection)) {
        GC_ADDREF(owner);
        free_orphans(connection, owner, guard);
        OBJ_RELEASE(owner);
    }
}

static void leave_owner(php_scope_connection *connection)
{
    php_scope_list_remove(&connection->in_connections);
    php_scope_list_remove(&connection->in_used);
    php_scope_list_remove(&connection->in_persistent);
    connection->owner = NULL;
}

/* Its sockets may live on in a pool, for others. */
static void free_connection(php_scope_connection *connection)
{
    forget_handle(connection);
    leave_owner(connection);
    php_scope_release_descriptors(&connection->sockets);
    free_orphans(connection, NULL, NULL);
    efree(connection);
}

static void free_entry(zval *entry)
{
    free_connection(Z_PTR_P(entry));
}

void php_scope_settle_connection(const php_scope_kind *kind, php_scope_connection *connection,
                                 zend_object *object)
{
    if (connection && !connection->object && (!object || php_scope_connection_in(object))) {
        free_connection(connection);
        return;
    }
    if (connection && !connection->object) {
        zval entry;
        ZVAL_PTR(&entry, connection);
        zend_weakrefs_hash_add(&by_object, object, &entry);
        connection->object = object;
    }
    void *handle = object && kind->handle_of ? kind->handle_of(object) : NULL;
    if (connection) {
        forget_handle(connection);
        connection->handle = handle;
    }
    /* Whoever had that address before has closed it. */
    if (handle && connection) {
        zend_hash_index_update_ptr(&by_handle, php_scope_key_of(handle), connection);
    } else if (handle) {
        zend_hash_index_del(&by_handle, php_scope_key_of(handle));
    }
}

/* ---- An instance's end, and its requests' ---- */

void php_scope_check_used_connections(php_scope_instance *instance)
{
    php_scope_holdings *owner = instance->connections;
    if (!owner || !php_scope_list_first(&owner->used)) {
        return;
    }
    /* A kind may call a method, and a collection in that could free the object. */
    bool was_collecting = gc_enable(false);
    bool has_transaction = false;
    for (php_scope_link *link = NULL; (link = php_scope_list_take(&owner->used));) {
        php_scope_connection *connection = CONNECTION(link, in_used);
        const php_scope_kind *kind = connection->kind;
        if (connection->object && kind->is_in_transaction) {
            has_transaction |= php_scope_is_connection_busy(connection) ||
                               kind->is_in_transaction(connection->object);
        }
        if (!kind->buries_before_calls) {
            php_scope_bury_orphans(connection, NULL);
        }
    }
    gc_enable(was_collecting);
    if (has_transaction) {
        php_scope_spoil_instance(instance);
    }
}

/* Its connections stay its own: what it has left may go on, and a driver may connect again. */
void php_scope_disconnect(php_scope_instance *instance)
{
    php_scope_holdings *owner = instance->connections;
    if (!owner) {
        return;
    }
    bool was_collecting = gc_enable(false);
    php_scope_sever_descriptors(&owner->sockets);
    PHP_SCOPE_EACH_LINK(link, &owner->connections)
    {
        php_scope_connection *connection = CONNECTION(link, in_connections);
        php_scope_sever_descriptors(&connection->sockets);
        if (connection->kind->close && connection->object && EG(active) &&
            !(OBJ_FLAGS(connection->object) & IS_OBJ_FREE_CALLED) &&
            !php_scope_is_connection_busy(connection)) {
            connection->kind->close(connection->object);
        }
    }
    gc_enable(was_collecting);
}

void php_scope_free_holdings(php_scope_instance *instance)
{
    php_scope_holdings *owner = instance->connections;
    if (!owner) {
        return;
    }
    php_scope_disconnect(instance);
    for (php_scope_link *link = NULL; (link = php_scope_list_first(&owner->connections));) {
        leave_owner(CONNECTION(link, in_connections));
    }
    instance->connections = NULL;
    efree(owner);
}

void php_scope_open_ownership(void)
{
    zend_hash_init(&by_object, 0, NULL, free_entry, false);
    zend_hash_init(&by_handle, 0, NULL, NULL, false);
    zend_hash_real_init_mixed(&by_object);
    zend_hash_real_init_mixed(&by_handle);
}

/* Every object is freed by now, or never will be. */
void php_scope_close_ownership(void)
{
    zend_hash_destroy(&by_object);
    zend_hash_destroy(&by_handle);
}
