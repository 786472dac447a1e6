#include "notices.h"

#include "../scope/listeners.h"

#include "notices_arginfo.h"

enum { FATAL_STATUS = 255 };

static PHP_SCOPE_PER_THREAD struct {
    zend_array *stop_listeners;
    zend_array *retire_listeners;
    const char *reason_to_retire;
    bool was_told;
    bool has_asked;
    size_t running_requests;
} server;
#define server PHP_SCOPE_THREAD_COPY(server)

/* The code that was interrupted for this expects no exception and no other fiber. */
static void tell(zend_array *listeners, uint32_t count, zval *arguments)
{
    if (!listeners || EG(exception)) {
        return;
    }
    zend_execute_data *frame = EG(current_execute_data);
    zend_execute_data bare;
    php_scope_enter_bare_frame(&bare);
    zend_fiber_switch_block();
    php_scope_call_listeners(listeners, count, arguments);
    zend_fiber_switch_unblock();
    if (EG(exception) && !zend_is_unwind_exit(EG(exception))) {
        zend_exception_error(EG(exception), E_WARNING);
    }
    EG(current_execute_data) = frame;
    if (EG(exception) && frame && frame->func && ZEND_USER_CODE(frame->func->type)) {
        zend_rethrow_exception(frame);
    }
}

void php_scope_tell_of_stop(php_scope_request *request)
{
    zend_fiber *fiber = request->context ? php_scope_fiber_of_context(request->context) : NULL;
    /* A fiber that has a caller is running, or has resumed the one that is. */
    bool is_waiting = request->context != EG(current_fiber_context) && !(fiber && fiber->caller);
    if (request->phase == PHP_SCOPE_EXITED && is_waiting) {
        zval arguments[2];
        ZVAL_OBJ(&arguments[0], php_scope_object_of(request->scope));
        ZVAL_NULL(&arguments[1]);
        if (fiber) {
            ZVAL_OBJ(&arguments[1], &fiber->std);
        }
        tell(server.stop_listeners, 2, arguments);
    }
    php_scope_tell_of_retirement();
}

void php_scope_retire(const char *reason)
{
    server.reason_to_retire = server.reason_to_retire ? server.reason_to_retire : reason;
}

void php_scope_tell_of_retirement(void)
{
    if (UNEXPECTED(server.reason_to_retire) && !server.was_told && !EG(exception)) {
        zval reason;
        ZVAL_STRING(&reason, server.reason_to_retire);
        server.was_told = true;
        tell(server.retire_listeners, 1, &reason);
        zval_ptr_dtor(&reason);
    }
}

/* A server that knows nothing of retiring would answer every later request with an error. */
static void end_process(void *argument)
{
    (void)argument;
    char *message = NULL;
    spprintf(&message, 0, "Scope\\serve() ends this worker because %s", server.reason_to_retire);
    php_log_err(message);
    efree(message);
    EG(exit_status) = FATAL_STATUS;
    zend_throw_unwind_exit();
}

bool php_scope_admit_request(void)
{
    if (EXPECTED(!server.reason_to_retire)) {
        server.running_requests++;
        return true;
    }
    if (server.has_asked || server.running_requests) {
        zend_throw_error(
            NULL, "Scope\\serve() takes no more requests: this worker is retiring because %s",
            server.reason_to_retire);
    } else {
        php_scope_run(php_scope_root(), end_process, NULL);
    }
    return false;
}

void php_scope_dismiss_request(void)
{
    server.running_requests--;
    php_scope_tell_of_retirement();
}

ZEND_FUNCTION(Scope_is_retiring)
{
    ZEND_PARSE_PARAMETERS_NONE();
    server.has_asked = true;
    RETURN_BOOL(server.reason_to_retire);
}

ZEND_FUNCTION(Scope_on_retire)
{
    (void)return_value;
    if (server.was_told) {
        /* The earlier ones have had their call. */
        php_scope_free_listeners(&server.retire_listeners);
        server.was_told = false;
    }
    php_scope_add_listener(&server.retire_listeners, execute_data);
    server.has_asked |= !EG(exception);
    php_scope_tell_of_retirement();
}

ZEND_FUNCTION(Scope_on_stop)
{
    (void)return_value;
    php_scope_add_listener(&server.stop_listeners, execute_data);
}

static bool declare(void)
{
    return php_scope_add_functions(NULL, ext_functions);
}

static void free_listeners(void)
{
    php_scope_free_listeners(&server.stop_listeners);
    php_scope_free_listeners(&server.retire_listeners);
}

static void forget_server(void)
{
    memset(&server, 0, sizeof(server));
}

const php_scope_feature php_scope_notices_feature = {
    .startup = declare,
    .deactivate = free_listeners,
    .post_deactivate = forget_server,
};
