/* Calls to the server's Exchange, in the scope that called serve(). */
#include "exchange.h"

#include "../../engine/closure_call.h"
#include "../../scope/cancel.h"
#include "backlog.h"

enum { READ, START, WRITE, SLEEP, FLUSH, FINISH, ABORT, METHOD_COUNT };

php_scope_native_exchange php_scope_native;

static zend_string *method_names[METHOD_COUNT];

typedef struct message {
    int method;
    uint32_t argument_count;
    zval arguments[2];
} message;

typedef struct method_call {
    php_scope_call call;
    /* serve() may return while another fiber is in the call, so the call has references of its own.
     * As the arguments of a frame, the collector sees them. */
    zend_execute_data holder;
    zval exchange;
    php_scope_request *request;
    message *messages;
    size_t message_count;
    zval *result; /* of the last */
    zend_object *thrown;
} method_call;

void php_scope_lose_client(php_scope_request *request)
{
    request->client_is_gone = true;
    PG(connection_status) = PHP_CONNECTION_ABORTED;
    php_scope_backlog_clear(&request->backlog);
}

void php_scope_fail(php_scope_request *request, zend_object *exception)
{
    if (request->failure) {
        OBJ_RELEASE(exception);
    } else {
        request->failure = exception;
    }
    php_scope_lose_client(request);
}

void php_scope_fail_with_error(php_scope_request *request, const char *message)
{
    zend_throw_error(NULL, "%s", message);
    php_scope_fail(request, php_scope_take_exception());
}

/* An event loop wakes a cancelled request by throwing into its wait. That is no failure of the
 * Exchange's: the boundary gives the handler its own Cancelled, if that is still due. */
static void forgive_cut_sleep(php_scope_request *request)
{
    if (php_scope_is_throwing_cancelled() && request->stop.deadline > 0) {
        OBJ_RELEASE(php_scope_take_exception());
        if (request->stop.cancelled == PHP_SCOPE_DUE_WHEN_RESUMED) {
            request->stop.cancelled = PHP_SCOPE_DUE_AT_ONCE;
        }
    }
}

static void invoke(void *argument)
{
    method_call *call = argument;
    zend_object *exchange = Z_OBJ(call->exchange);
    for (size_t i = 0; i < call->message_count && !EG(exception) && !call->request->failure; i++) {
        message *next = &call->messages[i];
        php_scope_call_method(
            zend_hash_find_ptr(&exchange->ce->function_table, method_names[next->method]), exchange,
            i + 1 == call->message_count ? call->result : NULL, next->argument_count,
            next->arguments);
    }
    if (UNEXPECTED(EG(exception)) && call->messages[0].method == SLEEP) {
        forgive_cut_sleep(call->request);
    }
    /* Here, as the boundary may throw an exit in its place. */
    if (EG(exception) && instanceof_function(EG(exception)->ce, zend_ce_throwable)) {
        call->thrown = php_scope_take_exception();
    }
}

static bool may_call(const php_scope_request *request)
{
    return request->exchange && !request->failure && !EG(exception);
}

/* Several messages share one change of scope. */
static bool call_exchange(php_scope_request *request, message *messages, size_t count, zval *result)
{
    if (!may_call(request)) {
        return false;
    }
    scope_t *caller = request->caller;
    method_call call = {
        .call = {.frame = &call.holder, .held = php_scope_owner(caller)},
        .request = request,
        .messages = messages,
        .message_count = count,
        .result = result,
    };
    ZEND_CALL_NUM_ARGS(&call.holder) = 1;
    ZVAL_OBJ_COPY(&call.exchange, request->exchange);
    php_scope_hold(caller);

    zend_execute_data *frame = EG(current_execute_data);
    int error_level = EG(error_reporting);
    if (PG(during_request_startup)) {
        /* The collector must be able to follow a suspended fiber's frames. */
        EG(current_execute_data) = request->frame;
    }
    php_scope_run_call(caller, invoke, &call.call);
    EG(current_execute_data) = frame;
    EG(error_reporting) = error_level;

    bool threw = call.thrown || EG(exception);
    if (call.thrown) {
        php_scope_fail(request, call.thrown);
    }
    if (result && EG(exception)) {
        zval_ptr_dtor(result);
        ZVAL_UNDEF(result);
    }
    php_scope_release(caller);
    OBJ_RELEASE(Z_OBJ(call.exchange));
    if (result && Z_ISREF_P(result)) {
        zend_unwrap_reference(result);
    }
    return !threw;
}

zend_string *php_scope_exchange_read(php_scope_request *request, size_t length)
{
    message read = {.method = READ, .argument_count = 1};
    zval result;
    ZVAL_UNDEF(&result);
    ZVAL_LONG(&read.arguments[0], (zend_long)length);
    if (!call_exchange(request, &read, 1, &result)) {
        return NULL;
    }
    if (Z_TYPE(result) == IS_STRING && Z_STRLEN(result) <= length) {
        return Z_STR(result);
    }
    zval_ptr_dtor(&result);
    if (!EG(exception)) {
        php_scope_fail_with_error(request,
                                  "Scope\\Exchange::read() returned more bytes than requested");
    }
    return NULL;
}

void php_scope_exchange_send(php_scope_request *request, zend_array *headers, zend_string *bytes)
{
    message messages[2];
    size_t count = 0;
    if (UNEXPECTED(request->is_head) && bytes) {
        /* It has no body, but while it goes on it must learn whether the client is still there. */
        bytes = request->phase < PHP_SCOPE_FLUSHING ? ZSTR_EMPTY_ALLOC() : NULL;
    }
    if (php_scope_has_native_exchange(request) && may_call(request) &&
        php_scope_native.hold(request->exchange, request->status, headers, bytes)) {
        return;
    }
    if (headers) {
        message *start = &messages[count++];
        *start = (message){.method = START, .argument_count = 2};
        ZVAL_LONG(&start->arguments[0], request->status);
        ZVAL_ARR(&start->arguments[1], headers);
    }
    if (bytes) {
        message *write = &messages[count++];
        *write = (message){.method = WRITE, .argument_count = 1};
        ZVAL_STR(&write->arguments[0], bytes);
    }
    zval result;
    ZVAL_UNDEF(&result);
    if (count && call_exchange(request, messages, count, bytes ? &result : NULL) &&
        Z_TYPE(result) == IS_FALSE) {
        php_scope_lose_client(request);
    }
}

bool php_scope_exchange_sleep(php_scope_request *request, double seconds)
{
    message sleep = {.method = SLEEP, .argument_count = 1};
    ZVAL_DOUBLE(&sleep.arguments[0], seconds);
    return call_exchange(request, &sleep, 1, NULL) && !EG(exception);
}

static bool exchange_implements(const php_scope_request *request, const char *interface)
{
    return request->exchange &&
           instanceof_function(request->exchange->ce, php_scope_find_class(interface));
}

bool php_scope_exchange_is_streaming(const php_scope_request *request)
{
    return exchange_implements(request, "scope\\streamingexchange");
}

bool php_scope_exchange_is_flushable(const php_scope_request *request)
{
    return exchange_implements(request, "scope\\flushableexchange");
}

void php_scope_exchange_flush(php_scope_request *request)
{
    if (php_scope_exchange_is_flushable(request)) {
        call_exchange(request, &(message){.method = FLUSH}, 1, NULL);
    }
}

void php_scope_exchange_finish(php_scope_request *request)
{
    if (exchange_implements(request, "scope\\finishableexchange")) {
        call_exchange(request, &(message){.method = FINISH}, 1, NULL);
    }
}

void php_scope_exchange_abort(php_scope_request *request)
{
    if (exchange_implements(request, "scope\\abortableexchange")) {
        call_exchange(request, &(message){.method = ABORT}, 1, NULL);
    }
}

static bool start_exchanges(void)
{
    static const char *const names[METHOD_COUNT] = {"read",  "start",  "write", "sleep",
                                                    "flush", "finish", "abort"};
    for (int i = 0; i < METHOD_COUNT; i++) {
        method_names[i] = zend_string_init_interned(names[i], strlen(names[i]), true);
    }
    return true;
}

const php_scope_feature php_scope_exchange_feature = {.startup = start_exchanges};
