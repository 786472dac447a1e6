/* `exit` ends the request in whose scope it was thrown, and nothing else.
 *
 * It is an exception that nothing can catch. It stops where it leaves the request's scope: at the
 * end of a fiber, a call or a generator's step. The handler, if it was not on the way, is unwound
 * when it next runs. */
#include "stop.h"

#include "../scope/boundary.h"

#include "zend_observer.h"

/* The request whose exit the last switch carried out of it. */
ZEND_TLS php_scope_request *escaping;
static void (*next_throw_hook)(zend_object *exception);

static int forget_if_finished(zval *exit)
{
    return Z_REFCOUNT_P(exit) == 1 ? ZEND_HASH_APPLY_REMOVE : ZEND_HASH_APPLY_KEEP;
}

void php_scope_attribute_exit(zend_object *exception, php_scope_request *request)
{
    /* Its class has no destructor, so that flag is free to say "attributed". */
    if (!zend_is_unwind_exit(exception) || (OBJ_FLAGS(exception) & IS_OBJ_DESTRUCTOR_CALLED)) {
        return;
    }
    GC_ADD_FLAGS(exception, IS_OBJ_DESTRUCTOR_CALLED);
    if (request) {
        zval held;
        ZVAL_OBJ_COPY(&held, exception);
        request->exits = request->exits ? request->exits : zend_new_array(0);
        zend_hash_apply(request->exits, forget_if_finished);
        zend_hash_index_add_new(request->exits, exception->handle, &held);
    }
}

bool php_scope_is_exit_of(const zend_object *exception, const php_scope_request *request)
{
    return request->exits && zend_hash_index_exists(request->exits, exception->handle);
}

void php_scope_note_exit(php_scope_request *out, php_scope_request *in)
{
    if (EG(exception)) {
        php_scope_attribute_exit(EG(exception), out);
    }
    escaping = out && EG(exception) && php_scope_is_exit_of(EG(exception), out) ? out : NULL;
    php_scope_boundary_is_armed = escaping || (in && in->phase == PHP_SCOPE_EXITED);
}

void php_scope_set_muted(php_scope_request *request, bool muted)
{
    zend_output_globals *output =
        request == php_scope_current_request ? &PHP_SCOPE_OUTPUT : &request->parked.output;
    /* A fiber that is suspended in an output handler must come back to the same layer. */
    if (request->is_muted == muted || output->running) {
        return;
    }
    zend_output_globals other = request->other_output;
    if (!other.flags) {
        zend_stack_init(&other.handlers, sizeof(php_output_handler *));
        other.flags = PHP_OUTPUT_ACTIVATED | PHP_OUTPUT_DISABLED;
    }
    request->other_output = *output;
    *output = other;
    request->is_muted = muted;
}

static void watch_switches(void);

static void stop_at_boundary(php_scope_request *request)
{
    watch_switches();
    if (request->phase <= PHP_SCOPE_EXITED) {
        request->phase = PHP_SCOPE_EXITED;
        php_scope_set_muted(request, true);
    }
}

static zend_object *new_exit(php_scope_request *request)
{
    zend_object *exception = zend_create_unwind_exit();
    php_scope_attribute_exit(exception, request);
    return exception;
}

void php_scope_throw_exit(void)
{
    if (!EG(exception)) {
        zend_throw_exception_internal(new_exit(php_scope_current_request));
    }
}

static bool is_exited_handler(const php_scope_request *request, const zend_fiber_context *context)
{
    return request && request->phase == PHP_SCOPE_EXITED && request->context == context;
}

static void stop_exit(void)
{
    php_scope_boundary_is_armed = false;
    if (escaping && EG(exception) && zend_is_unwind_exit(EG(exception))) {
        OBJ_RELEASE(php_scope_take_exception());
        stop_at_boundary(escaping);
    }
    escaping = NULL;
    php_scope_request *request = php_scope_current_request;
    if (is_exited_handler(request, EG(current_fiber_context))) {
        php_scope_set_muted(request, false);
        /* An exit replaces any other exception. */
        zend_throw_exception_internal(new_exit(request));
    }
}

static php_scope_request *request_of_context(zend_fiber_context *context)
{
    return php_scope_request_of(php_scope_suspended_scope(context));
}

static bool is_in_request(zend_fiber_context *context)
{
    return request_of_context(context);
}

/* A Fiber hands its exception to its resumer in `transfer`. Other contexts may leave it pending. */
static void stop_exit_of_context(zend_fiber_transfer *transfer)
{
    php_scope_request *request = php_scope_current_request;
    bool is_handed_over = transfer->flags & ZEND_FIBER_TRANSFER_FLAG_ERROR;
    zend_object *exception = is_handed_over ? Z_OBJ(transfer->value) : EG(exception);
    if (!request || !exception) {
        return;
    }
    php_scope_attribute_exit(exception, request);
    if (!php_scope_is_exit_of(exception, request) ||
        request_of_context(transfer->context) == request) {
        return;
    }
    OBJ_RELEASE(exception);
    if (is_handed_over) {
        ZVAL_NULL(&transfer->value);
        transfer->flags = 0;
    } else {
        EG(exception) = NULL;
    }
    zend_fiber *fiber = php_scope_fiber_of_context(EG(current_fiber_context));
    if (fiber) {
        fiber->flags &= ~ZEND_FIBER_FLAG_THREW;
        ZVAL_NULL(&fiber->result);
    }
    stop_at_boundary(request);
}

/* The engine keeps a pending exception aside around these switches, and would lose ours. */
static bool is_run_by_engine(zend_fiber_context *context)
{
    const zend_fiber *fiber = php_scope_fiber_of_context(context);
    return fiber && ((fiber->flags & ZEND_FIBER_FLAG_DESTROYED) || php_scope_is_collector(fiber));
}

static void on_fiber_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    php_scope_request *request = php_scope_current_request;
    if (UNEXPECTED(is_exited_handler(request, to)) && !EG(exception) && !CG(unclean_shutdown) &&
        !is_run_by_engine(from) && !is_run_by_engine(to)) {
        php_scope_set_muted(request, false);
        /* It continues in a method of Fiber, whose caller then finds this. */
        EG(exception) = new_exit(request);
    }
}

static void watch_switches(void)
{
    static bool is_watching;
    if (!is_watching) {
        is_watching = true;
        zend_observer_fiber_switch_register(on_fiber_switch);
    }
}

/* An exit gets here when a fiber hands it to its resumer; a request's was attributed before. */
static void on_throw(zend_object *exception)
{
    if (exception) {
        php_scope_attribute_exit(exception, NULL);
    }
    if (next_throw_hook) {
        next_throw_hook(exception);
    }
}

static void watch_throws(void)
{
    static bool is_watching;
    if (!is_watching) {
        is_watching = true;
        next_throw_hook = zend_throw_exception_hook;
        zend_throw_exception_hook = on_throw;
    }
}

/* Only a process that needs the hooks pays for them, but with threads they cannot come later. */
static bool watch_before_threads(void)
{
#ifdef ZTS
    watch_throws();
    watch_switches();
#endif
    return true;
}

static void unpin_shutdown_functions(void)
{
    php_scope_shutdown_functions = &BG(user_shutdown_function_names);
}

static void set_boundary(void)
{
    static const php_scope_boundary_hook hook = {
        .crossed = stop_exit,
        .watches_context = is_in_request,
        .context_ended = stop_exit_of_context,
        .recovered = unpin_shutdown_functions,
    };
    php_scope_boundary = &hook;
    unpin_shutdown_functions();
    watch_throws();
}

static void remove_boundary(void)
{
    php_scope_boundary = NULL;
    php_scope_boundary_is_armed = false;
}

static void remove_throw_hook(void)
{
    if (zend_throw_exception_hook == on_throw) {
        zend_throw_exception_hook = next_throw_hook;
    }
}

const php_scope_feature php_scope_stop_feature = {
    .startup = watch_before_threads,
    .first_use = set_boundary,
    .post_deactivate = remove_boundary,
    .shutdown = remove_throw_hook,
};
