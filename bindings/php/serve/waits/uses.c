/* The ownership rule, and taking turns. It is applied as a function is entered: by the time of a
 * system call, libpq and OpenSSL have changed their state. */
#include "uses.h"

#include "../instance/tenancy.h"
#include "transactions.h"

#include "ext/standard/file.h"

struct php_scope_dependent_streams php_scope_dependent_streams;

bool php_scope_uses_turn(php_scope_call_guard *guard, zend_ulong key)
{
    if (guard->is_claiming) {
        php_scope_claim_turn(guard->hold, key);
        return true;
    }
    php_scope_turn *turn = php_scope_find_turn(key);
    if (!turn || !turn->holder) {
        return true;
    }
    if (turn->holder->is_waiting) {
        guard->obstacle = turn;
        return false;
    }
    /* The holder is in a callback, where its library expects other calls, and may be waiting for
     * this one. But it could go on at any time. */
    guard->must_block |= turn->holder->context != EG(current_fiber_context);
    return true;
}

void php_scope_refuse_busy(void)
{
    zend_throw_error(NULL, "Cannot use a connection while another fiber waits on it, from code "
                           "that cannot be suspended");
}

/* The server's own code may use what it is given. A root autoloader may, through an error handler,
 * use what belongs to the instance that it works for. */
static bool is_trusted_with(zend_ulong instance)
{
    const php_scope_request *request = php_scope_current_request;
    const php_scope_tenancy *tenancy =
        request && request->scope && php_scope_is_in_root_autoloader()
            ? php_scope_tenancy_of(request->scope)
            : NULL;
    return !request || (tenancy && tenancy->record && tenancy->record->instance.number == instance);
}

/* `instance` is the number of the owner. */
static bool may_use(zend_ulong instance)
{
    const php_scope_instance *current = php_scope_current_instance;
    if (!instance) {
        php_scope_touch_root();
    } else if (current ? current->number != instance : !is_trusted_with(instance)) {
        zend_throw_error(NULL, "Cannot use a connection that belongs to another instance");
        return false;
    }
    return true;
}

/* ---- Sockets and streams ---- */

PHP_SCOPE_PER_THREAD struct php_scope_known_stream_marks php_scope_stream_marks_template;

php_stream *php_scope_stream_in(const zval *value)
{
    if (Z_TYPE_P(value) != IS_RESOURCE) {
        return NULL;
    }
    int type = Z_RES_TYPE_P(value);
    if (UNEXPECTED(!php_scope_stream_marks.type)) {
        php_scope_stream_marks.type = php_file_le_stream();
    }
    return type == php_scope_stream_marks.type || type == php_file_le_pstream() ? Z_RES_VAL_P(value)
                                                                                : NULL;
}

/* The operations of TLS are not exported, but every kind of socket has the word in its label. */
int php_scope_socket_of(const php_stream *stream)
{
    const php_stream_ops *ops = stream->ops;
    if (ops != php_scope_stream_marks.socket_ops && ops != &php_stream_stdio_ops &&
        strstr(ops->label, "_socket")) {
        php_scope_stream_marks.socket_ops = ops;
    }
    if (ops != php_scope_stream_marks.socket_ops || !stream->abstract) {
        return -1;
    }
    int number = ((const php_netstream_data_t *)stream->abstract)->socket;
    if (!stream->wrapper || stream->wrapper->is_url) {
        return number;
    }
    /* php:// is the wrapper of a standard stream that is a socket, and of php://filter's too. */
    const php_scope_descriptor *descriptor = php_scope_find_descriptor(number);
    return descriptor && descriptor->use == PHP_SCOPE_SOCKET ? number : -1;
}

bool php_scope_may_use_socket(int number)
{
    const php_scope_descriptor *descriptor = php_scope_find_descriptor(number);
    return may_use(descriptor && descriptor->use == PHP_SCOPE_SOCKET ? descriptor->owner : 0) &&
           (!descriptor || !descriptor->redis_state || php_scope_admit_to_socket(descriptor));
}

bool php_scope_may_use_driver_socket(int number)
{
    const php_scope_descriptor *descriptor = php_scope_find_descriptor(number);
    return !descriptor || descriptor->use != PHP_SCOPE_DRIVER_SOCKET || !descriptor->list ||
           may_use(PHP_SCOPE_LINKED(descriptor->list, php_scope_connection, sockets)->instance);
}

bool php_scope_uses_socket(php_scope_call_guard *guard, int number)
{
    return (guard->is_claiming || php_scope_may_use_socket(number)) &&
           php_scope_uses_turn(guard, php_scope_key_of_socket(number));
}

/* The wrappers point into a context's options, which stream_context_set_option() separates. */
void php_scope_shares_context(php_scope_call_guard *guard, php_stream_context *context)
{
    if (context && guard->is_claiming) {
        php_scope_keep_value(guard->hold, &context->options);
    }
}

static void claim_stream(php_scope_call_guard *guard, php_stream *stream, int socket,
                         bool takes_turn)
{
    php_scope_pin(guard->hold, stream,
                  socket >= 0 ? php_scope_key_of_socket(socket) : php_scope_key_of(stream),
                  takes_turn);
    php_scope_shares_context(guard, PHP_STREAM_CONTEXT(stream));
}

void php_scope_shares_stream(php_scope_call_guard *guard, php_stream *stream)
{
    if (stream && guard->is_claiming) {
        claim_stream(guard, stream, php_scope_socket_of(stream), false);
    }
}

static bool uses_connection_of(php_scope_call_guard *guard, const php_scope_kind *kind,
                               zend_object *object, bool is_primary);

static bool uses_what_is_beneath(php_scope_call_guard *guard, const php_stream *stream)
{
    const struct php_scope_dependent_streams *known = &php_scope_dependent_streams;
    zend_object *object = known->label && strcmp(stream->ops->label, known->label) == 0
                              ? known->connection_of(stream)
                              : NULL;
    return !object || uses_connection_of(guard, known->kind, object, true);
}

bool php_scope_uses_stream(php_scope_call_guard *guard, php_stream *stream)
{
    if (!stream) {
        return true;
    }
    int socket = php_scope_socket_of(stream);
    if (socket < 0 && !uses_what_is_beneath(guard, stream)) {
        return false;
    }
    if (guard->is_claiming) {
        claim_stream(guard, stream, socket, true);
    } else if (socket >= 0 ? !php_scope_uses_socket(guard, socket)
                           : !php_scope_uses_turn(guard, php_scope_key_of(stream))) {
        return false;
    }
    return !stream->is_persistent || php_scope_uses_persistent(guard);
}

bool php_scope_uses_stream_in(php_scope_call_guard *guard, const zval *value)
{
    return php_scope_uses_stream(guard, php_scope_stream_in(value));
}

bool php_scope_uses_streams_in(php_scope_call_guard *guard, zval *value)
{
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) != IS_ARRAY) {
        return Z_TYPE_P(value) != IS_RESOURCE || php_scope_uses_stream_in(guard, value);
    }
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARRVAL_P(value), element) {
        ZVAL_DEREF(element);
        if (Z_TYPE_P(element) == IS_RESOURCE && !php_scope_uses_stream_in(guard, element)) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

bool php_scope_uses_any_stream(php_scope_call_guard *guard)
{
    for (uint32_t i = 1; i <= ZEND_CALL_NUM_ARGS(guard->frame); i++) {
        if (!php_scope_uses_streams_in(guard, ZEND_CALL_ARG(guard->frame, i))) {
            return false;
        }
    }
    return true;
}

/* ---- Objects ---- */

static void keep_persistent(php_scope_call_hold *hold, const php_scope_holdings *owner)
{
    PHP_SCOPE_EACH_LINK(link, &owner->persistent)
    {
        zend_object *object = PHP_SCOPE_LINKED(link, php_scope_connection, in_persistent)->object;
        if (object) {
            php_scope_keep_object(hold, object);
        }
    }
}

/* Freeing one of them, as pdo_dbh_free_storage() does, may talk on the socket of another. */
bool php_scope_uses_persistent(php_scope_call_guard *guard)
{
    if (!guard->instance) {
        return true;
    }
    php_scope_holdings *owner = php_scope_holdings_of(guard->instance);
    if (guard->is_claiming) {
        keep_persistent(guard->hold, owner);
    }
    return php_scope_uses_turn(guard, php_scope_key_of(owner));
}

static bool uses_root_connection(php_scope_call_guard *guard, const php_scope_kind *kind,
                                 zend_object *object)
{
    php_scope_touch_root();
    guard->uses_root = true;
    if (!kind->is_in_transaction) {
        return true;
    }
    guard->object = guard->object ? guard->object : object;
    return php_scope_admit_to_transaction(guard, kind, object);
}

static bool uses_own_connection(php_scope_call_guard *guard, php_scope_connection *connection)
{
    const php_scope_kind *kind = connection->kind;
    if (!php_scope_current_request && connection->in_used.next && kind->is_in_transaction &&
        kind->is_in_transaction(connection->object)) {
        php_scope_refuse_transaction();
        return false;
    }
    if (guard->instance && !connection->in_used.next) {
        php_scope_list_append(&connection->owner->used, &connection->in_used);
    }
    if (!guard->connection) {
        guard->connection = connection;
        GC_ADDREF(connection->object);
    }
    return true;
}

static bool takes_turns(php_scope_call_guard *guard, zend_object *primary, const void *handle,
                        const php_scope_connection *connection)
{
    return (!primary || php_scope_uses_turn(guard, php_scope_key_of(primary))) &&
           (!handle || handle == primary || php_scope_uses_turn(guard, php_scope_key_of(handle))) &&
           (!connection || !connection->in_persistent.next || php_scope_uses_persistent(guard));
}

static bool uses_connection_of(php_scope_call_guard *guard, const php_scope_kind *kind,
                               zend_object *object, bool is_primary)
{
    void *handle = php_scope_handle_of(kind, object);
    php_scope_connection *connection =
        is_primary ? php_scope_connection_in(object) : php_scope_connection_with(handle);
    zend_object *primary = is_primary ? object : NULL;
    if (guard->is_claiming) {
        php_scope_keep_object(guard->hold, object);
        if (connection) {
            php_scope_keep_object(guard->hold, connection->object);
        }
        if (kind->keep) {
            kind->keep(guard, object);
        }
        return takes_turns(guard, primary, handle, connection);
    }
    if ((connection && !may_use(connection->instance)) ||
        !takes_turns(guard, primary, handle, connection)) {
        return false;
    }
    return connection ? uses_own_connection(guard, connection)
                      : !handle || uses_root_connection(guard, kind, object);
}

bool php_scope_uses_connection(php_scope_call_guard *guard, zend_object *object, bool is_primary)
{
    return uses_connection_of(guard, guard->rule->kind, object, is_primary);
}

bool php_scope_uses_new_connection(php_scope_call_guard *guard, bool is_persistent)
{
    if (is_persistent && !php_scope_uses_persistent(guard)) {
        return false;
    }
    if (guard->is_claiming || guard->uses_root) {
        return true;
    }
    if (!guard->connection) {
        guard->connection = php_scope_new_connection(guard->rule->kind);
    }
    if (!guard->connection) {
        php_scope_touch_root();
    } else if (is_persistent) {
        php_scope_mark_persistent(guard->connection);
    }
    return true;
}
