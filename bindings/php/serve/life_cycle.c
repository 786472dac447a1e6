/* A request's life, before its handler and after it. */
#include "life_cycle.h"

#include "../session/session.h"
#include "client/delivery.h"
#include "client/exchange.h"
#include "request_state.h"
#include "sapi/sapi.h"
#include "stop.h"

#include "ext/standard/file.h"

static void inherit_stream_options(const php_scope_request *origin)
{
    const php_stream_context *boot = origin->parked.default_context;
    if (boot && zend_hash_num_elements(Z_ARR(boot->options))) {
        FG(default_context) = php_stream_context_alloc();
        zval_ptr_dtor(&FG(default_context)->options);
        ZVAL_COPY(&FG(default_context)->options, &boot->options);
    }
}

/* In the order of php_request_startup(), and like it with no script to blame for a warning. */
void php_scope_start_request(php_scope_request *request)
{
    zend_execute_data bare;
    php_scope_enter_bare_frame(&bare);
    PG(during_request_startup) = true;
    inherit_stream_options(request->origin);
    php_scope_inherit_ini(request);
    php_scope_inherit_states(request);
    request->origin = NULL;
    php_output_activate();
    php_scope_read_request(request);
    php_scope_start_output();
    php_scope_build_superglobals(request);
    php_scope_begin_states(request);
    if (request->exchange && !request->failure && !EG(exception)) {
        php_scope_session_auto_start();
    }
    PG(during_request_startup) = false;
    EG(current_execute_data) = request->frame;
    php_scope_reset_handlers(request);
}

/* A `finally` block can replace the exception with which the engine closes a fiber. */
static void notice_dropped_fiber(php_scope_request *request)
{
    const zend_fiber *fiber = EG(active_fiber);
    if (UNEXPECTED(fiber && (fiber->flags & ZEND_FIBER_FLAG_DESTROYED) && !request->failure)) {
        php_scope_fail(request, zend_create_graceful_exit());
    }
}

/* In the order of php_request_shutdown(). */
void php_scope_end_request(php_scope_request *request)
{
    php_scope_set_muted(request, false);
    request->phase = PHP_SCOPE_SHUTTING_DOWN;
    notice_dropped_fiber(request);
    php_scope_settle(request);
    php_scope_run_shutdown_functions(request);

    request->phase = PHP_SCOPE_FLUSHING;
    php_scope_end_output_buffers(request);
    php_scope_session_close();
    php_scope_settle(request);
    php_scope_reset_handlers(request);
    php_scope_settle(request);
    sapi_send_headers();
    php_scope_settle(request);
    notice_dropped_fiber(request);
    php_scope_deliver_rest(request);
    php_scope_settle(request);

    request->phase = PHP_SCOPE_ENDED;
    request->exchange = NULL;
    php_scope_lose_client(request);
    php_scope_release_object(&request->courier);
    php_scope_release_input(request);
    php_scope_end_states(request);
    php_scope_settle(request);
    request->scope = NULL;
    request->caller = NULL;
    request->context = NULL;
    request->frame = NULL;
}
