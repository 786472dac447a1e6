#include "loop.h"

#include "../request.h"

#include <pthread.h>

PHP_SCOPE_PER_THREAD struct php_scope_loop_state php_scope_loop_template;

void php_scope_call_closure(zend_object *closure, zval *argument, zval *result)
{
    zend_fcall_info_cache target;
    closure->handlers->get_closure(closure, &target.called_scope, &target.function_handler,
                                   &target.object, false);
    zend_call_known_function(target.function_handler, target.object, target.called_scope, result,
                             argument != NULL, argument, NULL);
}

static void tell_loop(void *argument)
{
    (void)argument;
    zval is_watching;
    ZVAL_BOOL(&is_watching, php_scope_loop.is_watching);
    php_scope_call_closure(php_scope_loop.watch, &is_watching, NULL);
}

void php_scope_toggle_watching(void)
{
    php_scope_loop.is_watching = !php_scope_loop.is_watching;
    php_scope_run(php_scope_root(), tell_loop, NULL);
    php_scope_loop.is_watching = php_scope_loop.is_watching && !EG(exception);
}

static bool let_next_go_on(void)
{
    php_scope_sleeper *next =
        EG(exception) || php_scope_loop.shares_poller ? NULL : php_scope_take_ready();
    if (next) {
        next->go_on(next);
    }
    return next;
}

/* A request that has begun goes on, as far as its answers have come, before another is read. If
 * each of its queries took its turn behind new requests, some would wait for many of them.
 * Returns whether any did. */
static bool let_urgent_pass(void)
{
    for (bool has_any_passed = false;; has_any_passed = true) {
        if (!php_scope_has_urgent() && php_scope_loop.waiting_calls &&
            !php_scope_loop.shares_poller) {
            php_scope_collect_ready();
        }
        if (!php_scope_has_urgent() || !let_next_go_on()) {
            return has_any_passed;
        }
    }
}

/* Others that become ready meanwhile wait for the loop's next turn. Those that pass can make a turn
 * as long as all of its requests together, so it is cut short for the loop's timers and streams. */
static void take_turn(void)
{
    const php_scope_time long_turn = 20 * PHP_SCOPE_MILLISECOND;
    size_t left = php_scope_collect_ready();
    php_scope_time end = left > 1 ? php_scope_time_after(long_turn) : PHP_SCOPE_NEVER;
    for (; left && let_next_go_on(); left--) {
        bool may_pass = php_scope_loop.watched_sockets && left > 1 && !php_scope_has_urgent();
        if (may_pass && let_urgent_pass() && php_scope_clock() > end) {
            return;
        }
    }
}

void php_scope_resume_ready(void)
{
    if (!php_scope_loop.watch) {
        return;
    }
    if (!php_scope_has_own_poller()) {
        php_scope_set_watching(false);
        return;
    }
    take_turn();
    if (php_scope_has_ready() || EG(exception)) {
        php_scope_signal_poller();
    } else if (php_scope_is_poller_idle()) {
        php_scope_set_watching(false);
    }
}

php_stream *php_scope_attach_loop(zend_object *watch)
{
    int poller = php_scope_open_poller();
    if (poller < 0) {
        zend_throw_error(NULL, "Cannot enable waits: %s", strerror(errno));
        return NULL;
    }
    php_scope_watch_forks();
    php_scope_loop.stream = php_stream_fopen_from_fd(poller, "r", NULL);
    php_scope_loop.stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
    php_scope_loop.watch = watch;
    GC_ADDREF(watch);
    return php_scope_loop.stream;
}

void php_scope_detach_loop(void)
{
    php_scope_close_poller();
    zend_object *watch = php_scope_loop.watch;
    zend_list_delete(php_scope_loop.stream->res);
    php_scope_loop = (struct php_scope_loop_state){0};
    OBJ_RELEASE(watch);
}

static void note_fork(void)
{
    php_scope_forks++;
    if (php_scope_loop.watch) {
        php_scope_leave_parents_poller();
        php_scope_loop.shares_poller = true;
        php_scope_loop.is_parents |= php_scope_loop.waiting_calls || php_scope_current_request;
    }
}

static void register_fork_handler(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

void php_scope_watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
}
