/* The boundary of requests: what stop.c and guard.c do on the ways out of a scope. */
#include "../scope/boundary.h"
#include "guard.h"
#include "stop.h"

static void (*next_throw_hook)(zend_object *exception);

static bool is_in_request(zend_fiber_context *context)
{
    return php_scope_request_of(php_scope_suspended_scope(context));
}

static void end_context(zend_fiber_transfer *transfer)
{
    if (UNEXPECTED(transfer->flags & ZEND_FIBER_TRANSFER_FLAG_BAILOUT)) {
        php_scope_guard_context(transfer);
    }
    if (!(transfer->flags & ZEND_FIBER_TRANSFER_FLAG_BAILOUT)) {
        php_scope_stop_at_context_end(transfer);
    }
}

/* An exit gets here when a fiber hands it to its resumer. If it is a request's, that is known. */
static void on_throw(zend_object *exception)
{
    if (exception && zend_is_graceful_exit(exception)) {
        php_scope_note_dropped_fiber();
    } else if (exception) {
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

/* Only a process that needs the hook pays for it, but with threads it cannot come later. */
static bool watch_before_threads(void)
{
#ifdef ZTS
    watch_throws();
#endif
    return true;
}

static void set_boundary(void)
{
    static const php_scope_boundary_hook hook = {
        .crossed = php_scope_stop_at_crossing,
        .switched = php_scope_stop_at_switch,
        .guard = php_scope_guard,
        .watches_context = is_in_request,
        .context_ended = end_context,
        .recovered = php_scope_note_process_end,
    };
    php_scope_boundary = &hook;
    php_scope_switch_hooks.has_any = true;
    php_scope_shutdown_functions = &BG(user_shutdown_function_names);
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

const php_scope_feature php_scope_boundary_feature = {
    .startup = watch_before_threads,
    .first_use = set_boundary,
    .post_deactivate = remove_boundary,
    .shutdown = remove_throw_hook,
};
