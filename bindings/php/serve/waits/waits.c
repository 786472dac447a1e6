/* Blocking calls that suspend: the feature, and the interface for an event loop. */
#include "../../scope/cancel.h"
#include "../request_state.h"
#include "../stop.h"
#include "hooks/hooks.h"
#include "kinds/kinds.h"
#include "suspension.h"
#include "transactions.h"
#include "watched_sockets.h"

#include "ext/standard/info.h"
#include "zend_closures.h"
#include "zend_extensions.h"

#include "waits_arginfo.h"

static struct extension {
    const char *module;
    bool (*guard)(const zend_module_entry *module);
    const char *calls; /* for phpinfo() */
    bool is_covered;
} extensions[] = {
    {"standard", php_scope_guard_streams, "streams, flock()", false},
    {"standard", php_scope_guard_standard, "sleeps, name look-ups, child processes", false},
    {"standard", php_scope_guard_stream_users, NULL, false},
    {"curl", php_scope_guard_curl, "curl", false},
    {"memcached", php_scope_guard_memcached, "memcached", false},
    {"mysqli", php_scope_guard_mysqli, "mysqli", false},
    {"pcntl", php_scope_guard_pcntl, "pcntl", false},
    {"pdo", php_scope_guard_pdo, NULL, false},
    {"pdo_mysql", NULL, "pdo_mysql", false},
    {"pdo_pgsql", NULL, "pdo_pgsql", false},
    {"pdo_sqlite", NULL, "pdo_sqlite", false},
    {"pgsql", php_scope_guard_pgsql, "pgsql", false},
    {"redis", php_scope_guard_redis, "redis", false},
    {"session", php_scope_guard_session, "session", false},
    {"sockets", php_scope_guard_sockets, "sockets", false},
    {"sqlite3", php_scope_guard_sqlite3, NULL, false},
};
#define EXTENSIONS_END (extensions + sizeof(extensions) / sizeof(extensions[0]))

static zend_result (*next_post_startup)(void);
static void (*next_cancel_hook)(scope_t *scope, zval *reason, zval *fibers);

ZEND_FUNCTION(Scope_enable_waits)
{
    zend_object *watch = NULL;
    zend_object *owns_fiber = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
    Z_PARAM_OBJ_OF_CLASS(watch, zend_ce_closure)
    Z_PARAM_OPTIONAL
    Z_PARAM_OBJ_OF_CLASS_OR_NULL(owns_fiber, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    if (php_scope_loop.watch) {
        zend_throw_error(NULL, "Waits are already enabled, for another loop");
        RETURN_THROWS();
    }
    php_stream *stream = php_scope_attach_loop(watch);
    if (stream) {
        php_scope_allow_suspending(owns_fiber);
        GC_ADDREF(stream->res);
        php_stream_to_zval(stream, return_value);
    }
}

ZEND_FUNCTION(Scope_resume_waits)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    if (zend_fiber_switch_blocked()) {
        zend_throw_error(NULL, "Cannot resume waits where fibers cannot be switched");
        RETURN_THROWS();
    }
    php_scope_resume_ready();
}

ZEND_FUNCTION(Scope_watch_socket)
{
    zval *socket = NULL;
    zend_object *listener = NULL;
    ZEND_PARSE_PARAMETERS_START(2, 2)
    Z_PARAM_RESOURCE(socket)
    Z_PARAM_OBJ_OF_CLASS_OR_NULL(listener, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    if (!listener) {
        RETURN_BOOL(php_scope_unwatch_socket(Z_RES_P(socket)));
    }
    const php_stream *stream = php_scope_stream_in(socket);
    int number = stream ? php_scope_socket_of(stream) : -1;
    if (number < 0) {
        zend_argument_type_error(1, "must be an open socket stream");
        RETURN_THROWS();
    }
    RETURN_BOOL(php_scope_watch_socket(Z_RES_P(socket), number, listener));
}

/* ---- Requests and instances ---- */

/* The next hook cancels a request's inner scopes, whose calls are woken by then. */
static PHP_SCOPE_PER_THREAD zend_ulong request_being_cancelled;
#define request_being_cancelled PHP_SCOPE_THREAD_COPY(request_being_cancelled)

static void wake_cancelled(scope_t *scope, zval *reason, zval *fibers)
{
    php_scope_request *request = php_scope_request_of(scope);
    zend_ulong outer = request_being_cancelled;
    if (request && request->number != outer) {
        php_scope_wake_cancelled(request, scope);
        request_being_cancelled = scope == request->scope ? request->number : outer;
    }
    if (next_cancel_hook) {
        next_cancel_hook(scope, reason, fibers);
    }
    request_being_cancelled = outer;
}

static void count_request(php_scope_request *request)
{
    if (php_scope_is_boot(request)) {
        return;
    }
    php_scope_live_requests++;
    if (EG(active_fiber)) {
        php_scope_note_serving_fiber(EG(active_fiber));
        php_scope_keep_spare_stacks();
    }
}

/* A request without an instance can leave a transaction on the root's connection too. */
static void end_any_request(php_scope_request *request)
{
    php_scope_instance *instance = php_scope_current_instance;
    php_scope_live_requests -= !php_scope_is_boot(request);
    /* A fiber that caught its Cancelled may be waiting again. */
    php_scope_wake_cancelled(request, request->scope);
    if (php_scope_end_transactions(request) && instance && instance->request == request) {
        php_scope_spoil_instance(instance);
    }
}

static void add_request_state(void)
{
    static const php_scope_request_state kind = {
        .begin = count_request, .end = end_any_request, .begins_before_input = true};
    php_scope_live_requests = 0;
    php_scope_add_request_state(&kind);
    php_scope_follow_transactions();
}

/* ---- The first instance ---- */

static void hook_process(void)
{
    const php_scope_import *const hooks[] = {
        php_scope_polling_hooks,        php_scope_opening_hooks,
        php_scope_transfer_hooks,       php_scope_lookup_hooks,
        php_scope_process_hooks,        php_scope_tls_hooks(),
        php_scope_large_object_hooks(), NULL,
    };
    php_scope_note_own_thread();
    php_scope_adapt_classes();
    php_scope_rewrite_imports(hooks);
}

static void turn_guards_on(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (php_scope_guard_slot >= 0 && !php_scope_guards_are_on) {
        /* First, so that no other thread rewrites its imports during ours. */
        php_scope_keep_spare_stacks();
        pthread_once(&once, hook_process);
        php_scope_observe_switches(php_scope_switch_guards);
        php_scope_watch_forks();
        php_scope_open_turns();
        php_scope_open_ownership();
        php_scope_note_old_sockets();
        php_scope_guards_are_on = true;
    }
}

/* ---- The feature ---- */

/* Once every extension has started, so that our guard is outside their wrappers. */
static zend_result list_functions(void)
{
    bool is_covered = false;
    for (struct extension *next = extensions; next < EXTENSIONS_END; next++) {
        const zend_module_entry *module = php_scope_module(next->module);
        /* PDO's drivers follow it. */
        is_covered = next->guard ? module && next->guard(module) : is_covered;
        next->is_covered = module && is_covered;
    }
    return next_post_startup ? next_post_startup() : SUCCESS;
}

static bool start(void)
{
    php_scope_guard_slot = zend_get_resource_handle("scope waits");
    if (php_scope_guard_slot >= 0) {
        next_post_startup = zend_post_startup_cb;
        zend_post_startup_cb = list_functions;
    }
    next_cancel_hook = php_scope_cancel_hook;
    php_scope_cancel_hook = wake_cancelled;
    php_scope_stop_hook = php_scope_wake_handler;
    php_scope_instance_hook = (php_scope_instance_hooks){
        .first_made = turn_guards_on,
        .request_ended = php_scope_check_used_connections,
        .disconnect = php_scope_disconnect,
        .freed = php_scope_free_holdings,
    };
    return php_scope_add_functions(NULL, ext_functions);
}

static void give_up_waiting(void)
{
    if (php_scope_loop.watch) {
        php_scope_end_suspending();
        php_scope_forget_watched_sockets();
        php_scope_detach_loop();
    }
    php_scope_forget_transactions();
}

static void turn_guards_off(void)
{
    php_scope_free_spare_stacks();
    if (php_scope_guards_are_on) {
        php_scope_guards_are_on = false;
        php_scope_current_guard = NULL;
        php_scope_close_ownership();
        php_scope_close_turns();
        php_scope_forget_last_host();
        php_scope_forget_redis();
    }
    /* Watched sockets have them without guards too. */
    php_scope_free_descriptors();
}

static void describe(void)
{
    smart_str calls = {0};
    for (const struct extension *next = extensions; next < EXTENSIONS_END; next++) {
        if (next->is_covered && next->calls && php_scope_can_rewrite_imports()) {
            smart_str_append_printf(&calls, "%s%s", calls.s ? ", " : "", next->calls);
        }
    }
    smart_str_0(&calls);
    php_info_print_table_row(2, "Blocking calls that suspend",
                             calls.s ? ZSTR_VAL(calls.s) : "none");
    smart_str_free(&calls);
}

const php_scope_feature php_scope_waits_feature = {
    .startup = start,
    .first_use = add_request_state,
    .deactivate = give_up_waiting,
    .post_deactivate = turn_guards_off,
    .shutdown = php_scope_forget_classes,
    .describe = describe,
};
