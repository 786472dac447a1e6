/* The end of a request, in the order of php_request_shutdown(). */
#include "internal.h"

#include "../state/session.h"

/* Deals with the pending exception as PHP does at the top of the stack. False if PHP would skip the
 * rest of the step. */
static bool settle(php_scope_request *request)
{
    bool goes_on = true;
    while (UNEXPECTED(EG(exception))) {
        zend_object *exception = EG(exception);
        if (instanceof_function(exception->ce, zend_ce_throwable)) {
            goes_on = goes_on && !Z_ISUNDEF(EG(user_exception_handler));
            php_scope_handle_uncaught();
            continue;
        }
        goes_on = false;
        php_scope_attribute_exit(php_scope_take_exception(), request);
        if (php_scope_is_exit_of(exception, request)) {
            OBJ_RELEASE(exception);
        } else {
            /* Its fiber was dropped, or the process is exiting: that goes on after the request. */
            php_scope_release_object(&request->failure);
            php_scope_fail(request, exception);
        }
    }
    return goes_on;
}

static void call_shutdown_function(php_shutdown_function_entry *entry)
{
#if PHP_VERSION_ID >= 80500
    zend_call_known_fcc(&entry->fci_cache, NULL, entry->param_count, entry->params, NULL);
#else
    zval result;
    entry->fci.retval = &result;
    zend_call_function(&entry->fci, &entry->fci_cache);
    zval_ptr_dtor(&result);
#endif
}

static void run_shutdown_functions(php_scope_request *request)
{
    HashTable *functions = BG(user_shutdown_function_names);
    if (!functions) {
        return;
    }
    /* By position, as they may register more. */
    for (uint32_t i = 0; i < functions->nNumUsed; i++) {
        zval *entry = ZEND_HASH_ELEMENT(functions, i);
        if (Z_ISUNDEF_P(entry)) {
            continue;
        }
        call_shutdown_function(Z_PTR_P(entry));
        if (PHP_VERSION_ID < 80300 && EG(exception)) {
            /* Before 8.3 the exception handler does not cover them. */
            zval_ptr_dtor(&EG(user_exception_handler));
            ZVAL_UNDEF(&EG(user_exception_handler));
        }
        if (!settle(request)) {
            break;
        }
    }
    BG(user_shutdown_function_names) = NULL;
    zend_hash_destroy(functions);
    FREE_HASHTABLE(functions);
    settle(request);
}

/* Touching the stack while another fiber is suspended in an output handler is a fatal error. */
static bool wait_for_output_handler(php_scope_request *request)
{
    double waited = 0;
    while (OG(running) && php_scope_wait_a_little(request, &waited)) {
    }
    if (OG(running) && !EG(exception)) {
        php_scope_fail_with_error(request, "A fiber of the request stayed in an output handler");
    }
    settle(request);
    return !OG(running);
}

/* One at a time: other fibers may run while each is written. */
static void end_output_buffers(php_scope_request *request)
{
    while (OG(active) && wait_for_output_handler(request) && OG(active)) {
        OG(active)->flags |= PHP_OUTPUT_HANDLER_REMOVABLE;
        php_output_end();
        settle(request);
    }
}

/* A `finally` block can replace the exception with which the engine closes a fiber. */
static void notice_dropped_fiber(php_scope_request *request)
{
    const zend_fiber *fiber = EG(active_fiber);
    if (UNEXPECTED(fiber && (fiber->flags & ZEND_FIBER_FLAG_DESTROYED) && !request->failure)) {
        php_scope_fail(request, zend_create_graceful_exit());
    }
}

void php_scope_end_request(php_scope_request *request)
{
    php_scope_set_muted(request, false);
    request->phase = PHP_SCOPE_SHUTTING_DOWN;
    notice_dropped_fiber(request);
    settle(request);
    run_shutdown_functions(request);

    request->phase = PHP_SCOPE_FLUSHING;
    end_output_buffers(request);
    php_scope_session_close();
    settle(request);
    php_scope_reset_handlers(request);
    settle(request);
    sapi_send_headers();
    settle(request);
    notice_dropped_fiber(request);
    php_scope_deliver_rest(request);
    settle(request);

    request->phase = PHP_SCOPE_ENDED;
    request->exchange = NULL;
    php_scope_lose_client(request);
    php_scope_release_object(&request->courier);
    php_scope_release_input(request);
    php_scope_end_pieces(request);
    settle(request);
    php_scope_return_connections();
    request->scope = NULL;
    request->caller = NULL;
    request->context = NULL;
    request->frame = NULL;
}
