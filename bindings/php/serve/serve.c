/* Scope\serve(): gives a request its scope, and calls its handler. */
#include "serve.h"

#include "../engine/closure_call.h"
#include "../scope/vm_stack.h"
#include "../state/swoole.h"
#include "callbacks.h"
#include "client/exchange.h"
#include "guard.h"
#include "life_cycle.h"
#include "notices.h"
#include "request_state.h"
#include "sapi/env_variable.h"
#include "sapi/sapi.h"

#include "zend_closures.h"

#include "serve_arginfo.h"

php_scope_host_hook php_scope_host;

bool php_scope_serves_in_coroutines;

static zend_class_entry *exchange_ce;
static const char *missing_setting;
static PHP_SCOPE_PER_THREAD zend_ulong request_count;
#define request_count PHP_SCOPE_THREAD_COPY(request_count)

typedef struct serve_call {
    php_scope_call call;
    php_scope_request *request;
    zend_object *handler;
    zend_object *instance; /* or NULL */
} serve_call;

static void call_handler(zend_object *handler)
{
    engine_closure *closure = (engine_closure *)handler;
    if (EXPECTED(php_scope_is_plain(closure, 0))) {
        php_scope_execute_call(php_scope_push_closure(closure, NULL, 0, false), NULL);
        return;
    }
    zend_fcall_info_cache target;
    handler->handlers->get_closure(handler, &target.called_scope, &target.function_handler,
                                   &target.object, false);
    zend_call_known_function(target.function_handler, target.object, target.called_scope, NULL, 0,
                             NULL, NULL);
}

static void handle_request(void *argument)
{
    const serve_call *call = argument;
    php_scope_request *request = call->request;
    EG(error_reporting) = php_scope_standing_error_level();
    php_scope_start_request(request);
    /* A handler must not take part of a body for the whole. */
    if (!request->failure && !EG(exception)) {
        call_handler(call->handler);
    }
}

static void run_request(void *argument)
{
    php_scope_guard(handle_request, argument);
    php_scope_end_request(((serve_call *)argument)->request);
}

static void copy_boot_state(void *request)
{
    php_scope_prepare_ini(request);
    php_scope_note_boot_handlers(request);
    php_scope_prepare_env_variable(request);
}

static bool begin_serving(void)
{
    php_scope_layer_begin_use(&php_scope_serve_layer);
    return php_scope_can_keep_requests_apart();
}

php_scope_request *php_scope_new_request(scope_t *scope, php_scope_request *origin)
{
    /* Some structures can be probed only now. */
    if (UNEXPECTED(!request_count++) && !begin_serving()) {
        return NULL;
    }
    void *state = NULL;
    if (!php_scope_check(scope_claim(scope, php_scope_request_key, &state))) {
        return NULL;
    }
    php_scope_request *request = state;
    request->self = request;
    request->number = request_count;
    request->parked.idle_groups = PHP_SCOPE_ALL_GROUPS;
    request->scope = scope;
    request->origin = origin ? origin : php_scope_server();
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
    php_scope_request *origin =
        call->instance && !EG(exception) ? php_scope_host.origin(call->instance) : NULL;
    php_scope_request *request = EG(exception) ? NULL : php_scope_new_request(scope, origin);
    if (!request) {
        zend_array_release(variables);
        OBJ_RELEASE(call->call.held);
        return;
    }
    request->variables = variables;
    request->caller = php_scope_current();
    request->exchange = exchange;
    request->context = EG(current_fiber_context);
    request->frame = call->call.frame;
    call->request = request;
    if (call->instance) {
        php_scope_host.admit(call->instance, request);
    }
    php_scope_note_serving_frame(call->call.frame);
    php_scope_run_call(scope, run_request, &call->call);
    call->call.frame->opline = NULL;
    EG(error_reporting) = error_level;
    if (call->instance) {
        php_scope_host.dismiss(call->instance);
    }

    zend_object *failure = request->failure;
    request->failure = NULL;
    OBJ_RELEASE(call->call.held);
    php_scope_between_requests();
    if (failure) {
        zend_throw_exception_internal(failure);
    }
}

typedef struct throwaway_call {
    php_scope_request *request;
    void (*body)(void *argument);
    void *argument;
} throwaway_call;

static void run_throwaway_request(void *argument)
{
    const throwaway_call *call = argument;
    php_scope_start_request(call->request);
    php_scope_lose_client(call->request);
    php_scope_guard(call->body, call->argument);
    php_scope_end_request(call->request);
}

void php_scope_run_in_throwaway_request(void (*body)(void *argument), void *argument,
                                        zend_ulong instance)
{
    zend_object *scope = php_scope_ce->create_object(php_scope_ce);
    php_scope_request *request = php_scope_new_request(php_scope_of(scope), NULL);
    if (request) {
        int error_level = EG(error_reporting);
        request->variables = (zend_array *)&zend_empty_array;
        php_scope_host.set_apart(request->scope, instance);
        request->frame = EG(current_execute_data);
        php_scope_run(request->scope, run_throwaway_request,
                      &(throwaway_call){request, body, argument});
        EG(error_reporting) = error_level;
        /* With no Exchange to fail, that can only be the process's. */
        if (request->failure && zend_is_unwind_exit(request->failure)) {
            GC_ADDREF(request->failure);
            zend_throw_exception_internal(request->failure);
        }
    }
    OBJ_RELEASE(scope);
}

bool php_scope_can_keep_requests_apart(void)
{
    if (UNEXPECTED(missing_setting)) {
        zend_throw_error(NULL, "Scope\\serve() cannot keep requests apart while %s is off",
                         missing_setting);
        return false;
    }
    if (UNEXPECTED(php_scope_serve_layer.mismatch)) {
        zend_throw_error(NULL,
                         "Scope\\serve() cannot keep requests apart: %s is not what this extension "
                         "was built for; rebuild it for this PHP",
                         php_scope_serve_layer.mismatch);
        return false;
    }
    if (UNEXPECTED(!php_scope_check_stack())) {
        return false;
    }
    if (UNEXPECTED(php_scope_is_in_coroutine()) && !php_scope_serves_in_coroutines) {
        zend_throw_error(NULL,
                         "Scope\\serve() cannot run in a coroutine of this Swoole, which would "
                         "move a request's output: it does not export Coroutine::on_yield");
        return false;
    }
    /* dl() sets this flag. */
    return !EG(full_tables_cleanup) || php_scope_layer_check_modules(&php_scope_serve_layer);
}

void php_scope_serve(zend_execute_data *frame, zend_object *handler, zend_array *server,
                     zend_object *exchange, zend_object *instance)
{
    zend_array *variables =
        php_scope_can_keep_requests_apart() ? php_scope_check_variables(server) : NULL;
    if (!variables) {
        return;
    }
    if (!php_scope_admit_request()) {
        zend_array_release(variables);
        return;
    }
    php_scope_between_requests();
    zend_object *scope = php_scope_ce->create_object(php_scope_ce);
    serve_call call = {{.frame = frame, .held = scope}, .handler = handler, .instance = instance};
    serve(&call, variables, exchange);
    php_scope_dismiss_request();
}

ZEND_FUNCTION(Scope_serve)
{
    zend_object *handler = NULL;
    zend_array *server = NULL;
    zend_object *exchange = NULL;
    zend_object *instance = NULL;
    ZEND_PARSE_PARAMETERS_START(3, 4)
    Z_PARAM_OBJ_OF_CLASS(handler, zend_ce_closure)
    Z_PARAM_ARRAY_HT(server)
    Z_PARAM_OBJ_OF_CLASS(exchange, exchange_ce)
    Z_PARAM_OPTIONAL
    Z_PARAM_OBJ_OF_CLASS_OR_NULL(instance, php_scope_host.ce)
    ZEND_PARSE_PARAMETERS_END();

    php_scope_serve(execute_data, handler, server, exchange, instance);
}

static void find_missing_setting(void)
{
    static const char *const needed[] = {"scope.superglobals", "scope.locale_timezone",
                                         "scope.session"};
    bool has_sessions = php_scope_module("session");
    missing_setting = NULL;
    for (int i = has_sessions ? 2 : 1; i >= 0; i--) {
        if (!php_scope_is_on(php_scope_ini_entry(needed[i])->value)) {
            missing_setting = needed[i];
        }
    }
}

static bool declare(void)
{
    find_missing_setting();
    exchange_ce = register_class_Scope_Exchange();
    register_class_Scope_StreamingExchange(exchange_ce);
    register_class_Scope_FlushableExchange(exchange_ce);
    register_class_Scope_FinishableExchange(exchange_ce);
    register_class_Scope_AbortableExchange(exchange_ce);
    return php_scope_add_functions(NULL, ext_functions);
}

static void forget_serving(void)
{
    request_count = 0;
}

const php_scope_feature php_scope_serve_feature = {
    .startup = declare,
    .post_deactivate = forget_serving,
};
