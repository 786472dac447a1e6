/* Scope\serve(): a request's scope, and its life up to the end of the handler. */
#include "internal.h"

#include "../state/session.h"
#include "ext/standard/file.h"
#include "zend_closures.h"

zend_class_entry *php_scope_exchange_ce;

static const char *missing_setting;
ZEND_TLS zend_ulong request_count;

typedef struct serve_call {
    php_scope_call call;
    php_scope_request *request;
    zend_object *handler;
} serve_call;

static void inherit_stream_options(void)
{
    const php_stream_context *boot = php_scope_server()->parked.default_context;
    if (boot && zend_hash_num_elements(Z_ARR(boot->options))) {
        FG(default_context) = php_stream_context_alloc();
        zval_ptr_dtor(&FG(default_context)->options);
        ZVAL_COPY(&FG(default_context)->options, &boot->options);
    }
}

/* In the order of php_request_startup(), and like it with no script to blame for a warning. */
static void start_request(php_scope_request *request)
{
    zend_execute_data bare;
    php_scope_enter_bare_frame(&bare);
    PG(during_request_startup) = true;
    inherit_stream_options();
    php_scope_inherit_pieces();
    php_scope_lend_connections();
    php_output_activate();
    php_scope_read_request(request);
    php_scope_start_output();
    php_scope_build_superglobals(request);
    php_scope_start_compression();
    if (request->exchange && !request->failure && !EG(exception)) {
        php_scope_session_auto_start();
    }
    PG(during_request_startup) = false;
    EG(current_execute_data) = request->frame;
    php_scope_reset_handlers(request);
}

static void run_request(void *argument)
{
    const serve_call *call = argument;
    php_scope_request *request = call->request;
    EG(error_reporting) = php_scope_standing_error_level();
    start_request(request);
    /* A handler must not take part of a body for the whole. */
    if (!request->failure && !EG(exception)) {
        zend_fcall_info_cache handler;
        call->handler->handlers->get_closure(call->handler, &handler.called_scope,
                                             &handler.function_handler, &handler.object, false);
        zend_call_known_function(handler.function_handler, handler.object, handler.called_scope,
                                 NULL, 0, NULL, NULL);
    }
    php_scope_end_request(request);
}

static void copy_boot_state(void *request)
{
    php_scope_prepare_ini(request);
    php_scope_note_boot_handlers(request);
}

static php_scope_request *new_request(scope_t *scope)
{
    if (UNEXPECTED(!request_count++)) {
        php_scope_parts_call(offsetof(php_scope_part, first_request));
    }
    void *state = NULL;
    if (!php_scope_check(scope_claim(scope, php_scope_request_key, &state))) {
        return NULL;
    }
    php_scope_request *request = state;
    request->self = request;
    request->number = request_count;
    if (php_scope_current_request) {
        php_scope_run(php_scope_root(), copy_boot_state, request);
    } else {
        copy_boot_state(request);
    }
    return request;
}

static void serve(serve_call *call, zend_array *variables, zend_object *exchange)
{
    scope_t *scope = php_scope_of(call->call.held);
    int error_level = EG(error_reporting);
    php_scope_request *request = EG(exception) ? NULL : new_request(scope);
    if (!request) {
        zend_array_release(variables);
        OBJ_RELEASE(call->call.held);
        return;
    }
    request->variables = variables;
    request->scope = scope;
    request->caller = php_scope_current();
    request->exchange = exchange;
    request->context = EG(current_fiber_context);
    request->frame = call->call.frame;
    call->request = request;
    php_scope_run_call(scope, run_request, &call->call);
    EG(error_reporting) = error_level;

    zend_object *failure = request->failure;
    request->failure = NULL;
    OBJ_RELEASE(call->call.held);
    php_scope_reclaim_connections();
    if (failure) {
        zend_throw_exception_internal(failure);
    }
}

typedef struct nobodys_call {
    php_scope_request *request;
    void (*body)(void *argument);
    void *argument;
} nobodys_call;

static void run_nobodys_request(void *argument)
{
    const nobodys_call *call = argument;
    start_request(call->request);
    php_scope_lose_client(call->request);
    call->body(call->argument);
    php_scope_end_request(call->request);
}

void php_scope_serve_nobody(void (*body)(void *argument), void *argument)
{
    zend_object *scope = php_scope_ce->create_object(php_scope_ce);
    php_scope_request *request = new_request(php_scope_of(scope));
    if (request) {
        int error_level = EG(error_reporting);
        request->variables = (zend_array *)&zend_empty_array;
        request->scope = php_scope_of(scope);
        request->frame = EG(current_execute_data);
        php_scope_run(request->scope, run_nobodys_request,
                      &(nobodys_call){request, body, argument});
        EG(error_reporting) = error_level;
        /* With no Exchange to fail, that can only be the process's. */
        if (request->failure && zend_is_unwind_exit(request->failure)) {
            GC_ADDREF(request->failure);
            zend_throw_exception_internal(request->failure);
        }
    }
    OBJ_RELEASE(scope);
}

ZEND_FUNCTION(Scope_serve)
{
    zend_object *handler = NULL;
    zend_array *server = NULL;
    zend_object *exchange = NULL;
    ZEND_PARSE_PARAMETERS_START(3, 3)
    Z_PARAM_OBJ_OF_CLASS(handler, zend_ce_closure)
    Z_PARAM_ARRAY_HT(server)
    Z_PARAM_OBJ_OF_CLASS(exchange, php_scope_exchange_ce)
    ZEND_PARSE_PARAMETERS_END();

    if (UNEXPECTED(missing_setting)) {
        zend_throw_error(NULL, "Scope\\serve() cannot keep requests apart while %s is off",
                         missing_setting);
        RETURN_THROWS();
    }
    zend_array *variables = php_scope_check_variables(server);
    if (!variables) {
        RETURN_THROWS();
    }
    php_scope_reclaim_connections();
    zend_object *scope = php_scope_ce->create_object(php_scope_ce);
    serve_call call = {{.frame = execute_data, .held = scope}, .handler = handler};
    serve(&call, variables, exchange);
    /* A request that called serve() may have exited meanwhile. */
    php_scope_after_call(return_value);
}

static bool check_settings(void)
{
    static const char *const needed[] = {"scope.superglobals", "scope.locale_timezone",
                                         "scope.session"};
    bool has_sessions = php_scope_module("session");
    missing_setting = NULL;
    for (int i = has_sessions ? 2 : 1; i >= 0; i--) {
        if (!zend_ini_parse_bool(php_scope_ini_entry(needed[i])->value)) {
            missing_setting = needed[i];
        }
    }
    return true;
}

static void forget_serving(void)
{
    request_count = 0;
}

const php_scope_part php_scope_serve_part = {
    .startup = check_settings,
    .post_deactivate = forget_serving,
};
