/* Requests in Swoole's coroutines. At a switch Swoole moves the output stack, the error mode and
 * serialize()'s state (PHPCoroutine::save_context()), and does so after it has reported the switch.
 * A request's coroutine therefore steps into the root scope first: Swoole only ever sees the
 * server's state, and the request's is moved as it is for a Fiber. */
#include "../../state/swoole.h"
#include "../../scope/boundary.h"
#include "../../scope/cancellation.h"
#include "../serve.h"

enum { YIELD, RESUME, CLOSE, EVENT_COUNT };

typedef void (*swap_callback)(void *task);

/* Static members of swoole::Coroutine (include/swoole_coroutine.h). */
static const char *const symbols[EVENT_COUNT] = {
    "_ZN6swoole9Coroutine8on_yieldE",
    "_ZN6swoole9Coroutine9on_resumeE",
    "_ZN6swoole9Coroutine8on_closeE",
};

static long (*running_id)(void);
static PHP_SCOPE_PER_THREAD swap_callback *callbacks[EVENT_COUNT];
static PHP_SCOPE_PER_THREAD swap_callback swooles[EVENT_COUNT];
#define callbacks PHP_SCOPE_THREAD_COPY(callbacks)
#define swooles PHP_SCOPE_THREAD_COPY(swooles)

/* ---- Switching ---- */

static bool step_out(void)
{
    php_scope_coroutine *coroutine = php_scope_running_coroutine();
    coroutine->error_level = EG(error_reporting);
    if (php_scope_current_request) {
        coroutine->is_in_root_frame = true;
        coroutine->request = php_scope_current_request;
        coroutine->id = running_id();
        scope_enter(&php_scope_runtime, php_scope_root(), &coroutine->root_frame);
    }
    return coroutine->is_in_root_frame;
}

/* The coroutine goes on in a function of Swoole's, whose caller finds the exception. */
static void throw_if_due(php_scope_coroutine *coroutine)
{
    if (php_scope_boundary_is_armed) {
        php_scope_boundary->switched(EG(main_fiber_context), EG(current_fiber_context));
    }
    scope_t *scope = coroutine->cancellable;
    if (UNEXPECTED(scope) && php_scope_is_cancelled(scope) && !EG(exception)) {
        coroutine->cancellable = NULL;
        EG(exception) = php_scope_new_cancelled(scope, EG(current_execute_data));
    }
}

/* Swoole shares one level of error reporting among its coroutines. */
static void step_in(bool comes_from_request)
{
    php_scope_coroutine *coroutine = php_scope_running_coroutine();
    if (coroutine->is_in_root_frame) {
        coroutine->is_in_root_frame = false;
        scope_leave(&php_scope_runtime, &coroutine->root_frame);
        EG(error_reporting) = coroutine->error_level;
        throw_if_due(coroutine);
    } else if (comes_from_request) {
        EG(error_reporting) = coroutine->error_level;
    }
}

static void switch_in_root(swap_callback swoole, void *task)
{
    bool comes_from_request = step_out();
    swoole(task);
    step_in(comes_from_request);
}

static void on_yield(void *task)
{
    switch_in_root(swooles[YIELD], task);
}

static void on_resume(void *task)
{
    switch_in_root(swooles[RESUME], task);
}

/* The last switch was made in PHPCoroutine::destroy_context(). */
static void on_close(void *task)
{
    swooles[CLOSE](task);
    step_in(false);
}

/* PHPCoroutine::activate() sets them anew for each run of the event loop. */
static void wrap_callbacks(void)
{
    static const swap_callback wrappers[EVENT_COUNT] = {on_yield, on_resume, on_close};
    php_scope_running_coroutine()->error_level = EG(error_reporting);
    for (int event = 0; event < EVENT_COUNT; event++) {
        if (*callbacks[event] && *callbacks[event] != wrappers[event]) {
            swooles[event] = *callbacks[event];
            *callbacks[event] = wrappers[event];
        }
    }
}

/* ---- exit, which Swoole turns into an exception ---- */

#ifdef ZEND_EXIT
static user_opcode_handler_t swoole_exit;

static int exit_as_usual_in_request(zend_execute_data *execute_data)
{
    return php_scope_current_request ? ZEND_USER_OPCODE_DISPATCH : swoole_exit(execute_data);
}

static void keep_exit(void)
{
    swoole_exit = zend_get_user_opcode_handler(ZEND_EXIT);
    if (swoole_exit) {
        zend_set_user_opcode_handler(ZEND_EXIT, exit_as_usual_in_request);
    }
}

static void wrap_exit(void)
{
}
#else
static zif_handler engine_exit;
static zif_handler swoole_exit;

static zend_internal_function *exit_function(void)
{
    return zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("exit"));
}

static ZEND_NAMED_FUNCTION(exit_as_usual_in_request)
{
    (php_scope_current_request ? engine_exit : swoole_exit)(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void keep_exit(void)
{
    engine_exit = exit_function()->handler;
}

/* Swoole replaces it in RINIT. */
static void wrap_exit(void)
{
    if (exit_function()->handler != exit_as_usual_in_request) {
        php_scope_wrap(NULL, "exit", exit_as_usual_in_request, &swoole_exit);
    }
}
#endif

/* They are thread-local in a Swoole that is built for threads. */
static bool find_callbacks(void)
{
    const zend_module_entry *swoole = php_scope_module("swoole");
    bool is_found = php_scope_find_export(swoole, "swoole_coroutine_get_id", (void *)&running_id);
    for (int event = 0; event < EVENT_COUNT && is_found; event++) {
        is_found = php_scope_find_export(swoole, symbols[event], (void *)&callbacks[event]);
    }
    return is_found;
}

static bool start(void)
{
    keep_exit();
    php_scope_serves_in_coroutines = find_callbacks();
    return true;
}

static void follow_switches(void)
{
    wrap_exit();
    if (!find_callbacks()) {
        return;
    }
    php_scope_coroutine_hook = wrap_callbacks;
    wrap_callbacks();
    /* Those that are waiting did not say what their level was. */
    php_scope_coroutine *first = php_scope_running_coroutine();
    for (php_scope_coroutine *other = first->next; other != first; other = other->next) {
        other->error_level = first->error_level;
    }
}

const php_scope_feature php_scope_swoole_switches_feature = {
    .module = "swoole",
    .startup = start,
    .first_use = follow_switches,
};
