/* The coroutines and timers that a request starts. Each begins and ends in the root scope, and
 * enters the request's in between: PHPCoroutine::destroy_context() ends the output buffers that it
 * finds, and main_func() ends the process for an exception or an exit. */
#include "../../scope/cancellation.h"
#include "../../state/swoole.h"
#include "../sapi/sapi.h"
#include "../stop.h"

#include "zend_closures.h"
#include "zend_interfaces.h"

#include "swoole_callbacks_arginfo.h"

enum { SCOPE_PROPERTY, CALLBACK_PROPERTY, KIND_PROPERTY };

/* What a cancellation does to a callback. */
typedef enum callback_kind {
    IS_SKIPPED,
    IS_CLEARED,
    IS_UNWATCHED, /* its function takes two: for reading a descriptor, and for writing */
    IS_OVER,      /* it only has its scope to let go of */
    STILL_RUNS,
    STARTS,   /* its function makes coroutines of it */
    RUNS_LOOP /* its function runs Swoole's loop */
} callback_kind;

static zend_class_entry *callback_ce;

ZEND_METHOD(Scope_SwooleCallback, __construct)
{
    (void)execute_data, (void)return_value;
}

/* ---- Running one ---- */

static bool is_throwing_cancellation(void)
{
    return php_scope_is_throwing_cancelled() ||
           zend_string_equals_literal(EG(exception)->ce->name,
                                      "Swoole\\Coroutine\\CanceledException");
}

typedef struct callback_call {
    php_scope_call call;
    bool has_returned;
} callback_call;

static void call_callback(void *argument)
{
    callback_call *call = argument;
    zend_execute_data *frame = call->call.frame;
    zval result;
    call_user_function(NULL, NULL, OBJ_PROP_NUM(Z_OBJ(frame->This), CALLBACK_PROPERTY), &result,
                       ZEND_CALL_NUM_ARGS(frame), ZEND_CALL_ARG(frame, 1));
    zval_ptr_dtor(&result);
    call->has_returned = !EG(exception);
    if (!EG(exception) || !instanceof_function(EG(exception)->ce, zend_ce_throwable)) {
        return;
    }
    if (is_throwing_cancellation()) {
        OBJ_RELEASE(php_scope_take_exception());
    } else {
        php_scope_settle(php_scope_current_request);
        php_scope_throw_exit();
    }
}

/* Swoole passes a callback its timer's id, or its descriptor. Returns whether `method` gave true.
 */
static bool ask(const char *class, const char *method, zend_execute_data *frame)
{
    zval result = {0};
    if (ZEND_CALL_NUM_ARGS(frame) && !EG(exception)) {
        zend_call_method(NULL, php_scope_find_class(class), NULL, method, strlen(method), &result,
                         1, ZEND_CALL_ARG(frame, 1), NULL);
    }
    return Z_TYPE(result) == IS_TRUE;
}

/* Returns whether the callback returned. */
static bool run_in(scope_t *scope, zend_long kind, zend_execute_data *frame)
{
    if (kind != STILL_RUNS && php_scope_is_cancelled(scope)) {
        return false;
    }
    php_scope_coroutine *coroutine = php_scope_running_coroutine();
    scope_t *outer = coroutine->cancellable;
    coroutine->cancellable = kind == STILL_RUNS ? NULL : scope;
    int error_level = EG(error_reporting);
    callback_call call = {.call.frame = frame};
    php_scope_run_call(scope, call_callback, &call.call);
    EG(error_reporting) = error_level;
    coroutine->cancellable = outer;
    return call.has_returned;
}

static void release_property(zend_object *self, int number)
{
    zval value = *OBJ_PROP_NUM(self, number);
    ZVAL_UNDEF(OBJ_PROP_NUM(self, number));
    zval_ptr_dtor(&value);
}

ZEND_METHOD(Scope_SwooleCallback, __invoke)
{
    (void)return_value;
    zend_object *self = Z_OBJ_P(ZEND_THIS);
    if (Z_ISUNDEF_P(OBJ_PROP_NUM(self, CALLBACK_PROPERTY))) {
        return;
    }
    zend_object *owner = Z_OBJ_P(OBJ_PROP_NUM(self, SCOPE_PROPERTY));
    zend_long kind = Z_LVAL_P(OBJ_PROP_NUM(self, KIND_PROPERTY));
    /* The calls of a tick can overlap. */
    GC_ADDREF(owner);
    bool has_returned = kind == IS_OVER || run_in(php_scope_of(owner), kind, execute_data);
    if (!has_returned && kind == IS_CLEARED) {
        ask("swoole\\timer", "clear", execute_data);
    } else if (!has_returned && kind == IS_UNWATCHED) {
        ask("swoole\\event", "del", execute_data);
    }
    /* Swoole frees a timer outside its coroutine, where the scope's last work could not wait. */
    if (kind == IS_SKIPPED || kind == IS_OVER ||
        (kind == IS_CLEARED && !ask("swoole\\timer", "exists", execute_data))) {
        release_property(self, CALLBACK_PROPERTY);
        release_property(self, SCOPE_PROPERTY);
    }
    OBJ_RELEASE(owner);
}

/* event_object_free() runs outside any coroutine too. A last call lets go of the scope in one. */
ZEND_METHOD(Scope_SwooleCallback, __destruct)
{
    (void)return_value;
    zend_object *self = Z_OBJ_P(ZEND_THIS);
    zval *kind = OBJ_PROP_NUM(self, KIND_PROPERTY);
    if (Z_TYPE_P(kind) == IS_LONG && Z_LVAL_P(kind) == IS_UNWATCHED &&
        !php_scope_is_in_coroutine() && !(EG(flags) & EG_FLAGS_IN_SHUTDOWN)) {
        ZVAL_LONG(kind, IS_OVER);
        zend_call_method_with_1_params(NULL, php_scope_find_class("swoole\\coroutine"), NULL,
                                       "create", NULL, ZEND_THIS);
    }
}

/* ---- Handing one to Swoole ---- */

static zval *find_carrier(void)
{
    zval *carrier = zend_read_static_property(callback_ce, ZEND_STRL("carrier"), true);
    ZVAL_DEREF(carrier);
    return Z_TYPE_P(carrier) == IS_OBJECT ? carrier : NULL;
}

/* Leaves a Closure in `argument`, or returns false. */
static bool carry(zval *argument)
{
    if (!zend_is_callable(argument, IS_CALLABLE_SUPPRESS_DEPRECATIONS, NULL)) {
        return false;
    }
    zval closure;
    zend_call_method_with_1_params(NULL, zend_ce_closure, NULL, "fromcallable", &closure, argument);
    zval *carrier = EG(exception) ? NULL : find_carrier();
    if (carrier) {
        zval bare = closure;
        call_user_function(NULL, NULL, carrier, &closure, 1, &bare);
        zval_ptr_dtor(&bare);
    }
    if (EG(exception)) {
        return false;
    }
    zval_ptr_dtor(argument);
    ZVAL_COPY_VALUE(argument, &closure);
    return true;
}

static void replace_callback(zval *argument, callback_kind kind)
{
    if (!carry(argument)) {
        return;
    }
    zval closure = *argument;
    scope_t *scope = php_scope_current();
    object_init_ex(argument, callback_ce);
    zend_object *callback = Z_OBJ_P(argument);
    ZVAL_OBJ_COPY(OBJ_PROP_NUM(callback, SCOPE_PROPERTY), php_scope_object_of(scope));
    ZVAL_COPY_VALUE(OBJ_PROP_NUM(callback, CALLBACK_PROPERTY), &closure);
    ZVAL_LONG(OBJ_PROP_NUM(callback, KIND_PROPERTY),
              php_scope_is_cancelled(scope) ? STILL_RUNS : kind);
}

typedef struct swoole_call {
    php_scope_call call;
    zif_handler function;
} swoole_call;

/* PHPCoroutine::create_context() keeps the calling frame's function for the coroutine's first
 * frame. That of `go(...)` is freed with its Closure, and a later backtrace would crash. */
static void call_swoole(void *argument)
{
    const swoole_call *call = argument;
    zend_execute_data *frame = EG(current_execute_data);
    zend_execute_data lasting = {.prev_execute_data = frame};
    if (UNEXPECTED(frame->func && (frame->func->common.fn_flags & ZEND_ACC_CLOSURE))) {
        lasting.func =
            zend_hash_str_find_ptr(EG(function_table), ZEND_STRL("swoole_coroutine_create"));
        EG(current_execute_data) = &lasting;
    }
    call->function(call->call.frame, call->call.result);
    EG(current_execute_data) = frame;
}

/* `position` is the callback's, from 1; 0 for a function that only starts coroutines. */
static void call_in_root(zif_handler function, uint32_t position, callback_kind kind,
                         INTERNAL_FUNCTION_PARAMETERS)
{
    swoole_call call = {{.frame = execute_data, .result = return_value}, function};
    if (!php_scope_current_request) {
        if (kind == STARTS && php_scope_current() != php_scope_root() &&
            position <= ZEND_NUM_ARGS() && find_carrier()) {
            carry(ZEND_CALL_ARG(execute_data, position));
        }
        if (!EG(exception)) {
            call_swoole(&call);
        }
        return;
    }
    /* php_swoole_event_wait() would raise a fatal error, and in the root scope. */
    if (kind == RUNS_LOOP && php_scope_is_in_coroutine()) {
        zend_throw_error(NULL, "Cannot run Swoole's event loop inside a coroutine");
        return;
    }
    if (position && position <= ZEND_NUM_ARGS()) {
        replace_callback(ZEND_CALL_ARG(execute_data, position), kind);
    }
    if (kind == IS_UNWATCHED && position < ZEND_NUM_ARGS() && !EG(exception)) {
        replace_callback(ZEND_CALL_ARG(execute_data, position + 1), kind);
    }
    if (!EG(exception)) {
        int error_level = EG(error_reporting);
        php_scope_run_call(php_scope_root(), call_swoole, &call.call);
        EG(error_reporting) = error_level;
    }
}

/* X(name, class, method, position, kind, the functions that are its aliases...) */
#define FUNCTIONS(X)                                                                               \
    X(create, "swoole\\coroutine", "create", 1, STARTS, "go", "swoole_coroutine_create")           \
    X(defer, "swoole\\coroutine", "defer", 1, STILL_RUNS, "defer", "swoole_coroutine_defer")       \
    X(after, "swoole\\timer", "after", 2, IS_SKIPPED, "swoole_timer_after")                        \
    X(tick, "swoole\\timer", "tick", 2, IS_CLEARED, "swoole_timer_tick")                           \
    X(soon, "swoole\\event", "defer", 1, IS_SKIPPED, "swoole_event_defer")                         \
    X(watch, "swoole\\event", "add", 2, IS_UNWATCHED, "swoole_event_add")                          \
    X(rewatch, "swoole\\event", "set", 2, IS_UNWATCHED, "swoole_event_set")                        \
    X(wait, "swoole\\event", "wait", 0, RUNS_LOOP, "swoole_event_wait")                            \
    X(dispatch, "swoole\\event", "dispatch", 0, IS_SKIPPED, "swoole_event_dispatch")               \
    X(add, "swoole\\coroutine\\scheduler", "add", 1, STARTS, NULL)                                 \
    X(parallel, "swoole\\coroutine\\scheduler", "parallel", 2, STARTS, NULL)                       \
    X(start, "swoole\\coroutine\\scheduler", "start", 0, RUNS_LOOP, NULL)                          \
    X(listen, "swoole\\coroutine\\http\\server", "start", 0, IS_SKIPPED, NULL)

#define DEFINE_WRAPPER(name, class, method, position, kind, ...)                                   \
    static zif_handler swoole_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        call_in_root(swoole_##name, position, kind, INTERNAL_FUNCTION_PARAM_PASSTHRU);             \
    }
FUNCTIONS(DEFINE_WRAPPER)

static void wrap(const char *class, const char *method, const char *const *aliases,
                 zif_handler wrapper, zif_handler *original)
{
    zend_class_entry *ce = php_scope_find_class(class);
    if (ce) {
        php_scope_wrap(ce, method, wrapper, original);
    }
    for (; *aliases; aliases++) {
        php_scope_wrap(NULL, *aliases, wrapper, original);
    }
}

static bool wrap_functions(void)
{
    callback_ce = register_class_Scope_SwooleCallback();
#define WRAP(name, class, method, position, kind, ...)                                             \
    wrap(class, method, (const char *const[]){__VA_ARGS__, NULL}, wrap_##name, &swoole_##name);
    FUNCTIONS(WRAP)
    return true;
}

const php_scope_feature php_scope_swoole_callbacks_feature = {
    .module = "swoole",
    .startup = wrap_functions,
};
