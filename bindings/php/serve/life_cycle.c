/* A request's life, before its handler and after it. */
#include "life_cycle.h"

#include "../session/session.h"
#include "client/delivery.h"
#include "client/exchange.h"
#include "leftovers.h"
#include "request_state.h"
#include "sapi/sapi.h"
#include "guard.h"
#include "stop.h"
#include "time_limit.h"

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
    if (request->hooks && request->hooks->first_work) {
        request->hooks->first_work(request);
    }
    php_output_activate();
    php_scope_read_request(request);
    if (!php_scope_is_boot(request)) {
        php_scope_start_time_limit(request);
        php_scope_start_output();
    }
    php_scope_build_superglobals(request);
    php_scope_read_ahead(request);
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

static void stop_shutting_down(php_scope_request *request)
{
    request->phase = PHP_SCOPE_FLUSHING;
    request->stop.is_due = false;
}

static void close_session(php_scope_request *request)
{
    (void)request;
    php_scope_session_close();
}

static void send_headers(php_scope_request *request)
{
    (void)request;
    sapi_send_headers();
}

static void deliver_rest(php_scope_request *request)
{
    notice_dropped_fiber(request);
    php_scope_deliver_rest(request);
}

static void do_last_work(php_scope_request *request)
{
    if (request->hooks && request->hooks->last_work) {
        request->hooks->last_work(request);
    }
}

static void part_from_client(php_scope_request *request)
{
    request->phase = PHP_SCOPE_ENDED;
    request->exchange = NULL;
    request->origin = php_scope_server();
    php_scope_lose_client(request);
    php_scope_release_object(&request->courier);
    php_scope_release_input(request);
}

/* In the order of php_request_shutdown(). A step that meets a fatal error is taken again, for what
 * it has left. Only the shutdown functions that are left are skipped, as in PHP. */
static void (*const ending_steps[])(php_scope_request *request) = {
    php_scope_run_shutdown_functions,
    php_scope_free_shutdown_functions,
    php_scope_destruct_leftovers,
    stop_shutting_down,
    php_scope_end_output_buffers,
    close_session,
    php_scope_release_leftovers,
    php_scope_reset_handlers,
    send_headers,
    deliver_rest,
    do_last_work,
    part_from_client,
    php_scope_end_states,
};

enum { ENDING_STEP_COUNT = sizeof(ending_steps) / sizeof(ending_steps[0]), MOST_REPEATS = 16 };

typedef struct ending {
    php_scope_request *request;
    size_t next_step;
    bool is_in_step;
    unsigned repeats;
} ending;

static void take_steps(void *argument)
{
    ending *progress = argument;
    php_scope_request *request = progress->request;
    if (UNEXPECTED(progress->is_in_step) && progress->next_step > 1 &&
        progress->repeats++ < MOST_REPEATS) {
        progress->next_step--;
    }
    for (;;) {
        progress->is_in_step = false;
        if (UNEXPECTED(EG(exception))) {
            php_scope_settle(request);
        }
        if (progress->next_step == ENDING_STEP_COUNT) {
            return;
        }
        progress->is_in_step = true;
        ending_steps[progress->next_step++](request);
    }
}

void php_scope_end_request(php_scope_request *request)
{
    php_scope_set_muted(request, false);
    request->phase = PHP_SCOPE_SHUTTING_DOWN;
    notice_dropped_fiber(request);
    ending progress = {.request = request};
    do {
        php_scope_guard(take_steps, &progress);
    } while (UNEXPECTED(EG(exception)));
    request->scope = NULL;
    request->caller = NULL;
    request->context = NULL;
    request->frame = NULL;
}
