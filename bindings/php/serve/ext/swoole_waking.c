/* A coroutine that waits in a request learns of a cancellation or a stop when it resumes. So after
 * either, Swoole's loop ends the waits of all that are due something, in one pass. */
#include "../../scope/cancellation.h"
#include "../../state/swoole.h"
#include "../request.h"

#include "zend_closures.h"
#include "zend_interfaces.h"

#include "swoole_waking_arginfo.h"

static zend_class_entry *waker_ce;
static PHP_SCOPE_PER_THREAD bool is_scheduled;
#define is_scheduled PHP_SCOPE_THREAD_COPY(is_scheduled)

/* Once its handler is over, a request's waits are for its response, and are left alone. */
static bool is_handler_due(const php_scope_request *request)
{
    return request->phase == PHP_SCOPE_EXITED ||
           (request->phase == PHP_SCOPE_HANDLING && request->stop.cancelled != PHP_SCOPE_NOT_DUE);
}

static bool is_due(php_scope_coroutine *coroutine)
{
    if (!coroutine->is_in_root_frame) {
        return false;
    }
    const php_scope_request *request = coroutine->request;
    return (coroutine->cancellable && php_scope_is_cancelled(coroutine->cancellable)) ||
           (request->context == coroutine->innermost && is_handler_due(request));
}

/* Passes one of the methods to a function, or to a static method of `class`. */
static void hand_over(const char *method, zend_class_entry *class, const char *function)
{
    zval closure;
    zend_create_fake_closure(
        &closure, zend_hash_str_find_ptr(&waker_ce->function_table, method, strlen(method)),
        waker_ce, waker_ce, NULL);
    zend_call_method(NULL, class, NULL, function, strlen(function), NULL, 1, &closure, NULL);
    zval_ptr_dtor(&closure);
}

ZEND_METHOD(Scope_SwooleWaker, schedule)
{
    (void)execute_data, (void)return_value;
    const php_scope_coroutine *running = php_scope_running_coroutine();
    /* Without a coroutine there may be no loop, and defer() would make one. */
    if (!is_scheduled && running->next != running) {
        is_scheduled = true;
        hand_over("wake", php_scope_find_class("swoole\\event"), "defer");
    }
}

ZEND_METHOD(Scope_SwooleWaker, wake)
{
    (void)execute_data, (void)return_value;
    is_scheduled = false;
    /* Listed first, as those that are woken may end and start others. */
    zval ids;
    array_init(&ids);
    php_scope_coroutine *running = php_scope_running_coroutine();
    for (php_scope_coroutine *other = running->previous; other != running;
         other = other->previous) {
        if (is_due(other)) {
            add_next_index_long(&ids, other->id);
        }
    }
    zval *id = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR(ids), id) {
        zend_call_method_with_1_params(NULL, php_scope_find_class("swoole\\coroutine"), NULL,
                                       "cancel", NULL, id);
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&ids);
}

static bool declare(void)
{
    waker_ce = register_class_Scope_SwooleWaker();
    return true;
}

static void add_listeners(void)
{
    is_scheduled = false;
    if (php_scope_find_class("swoole\\event")) {
        hand_over("schedule", NULL, "scope\\on_cancel");
        hand_over("schedule", NULL, "scope\\on_stop");
    }
}

const php_scope_feature php_scope_swoole_waking_feature = {
    .module = "swoole",
    .startup = declare,
    .first_use = add_listeners,
};
