#include "time_limit.h"

#include "../engine/bailout.h"
#include "../engine/interrupt.h"
#include "../scope/boundary.h"
#include "cpu_clock.h"
#include "fatal.h"
#include "sapi/sapi.h"
#include "stop.h"

enum {
    /* How long past its limit a request may go on to finish loading a file or a class. */
    TICKS_TO_FINISH_LOADING = PHP_SCOPE_TICKS_PER_SECOND / 4,
    /* How long it may stay where nothing can be thrown. A jump then stops it, as in PHP. */
    TICKS_BEFORE_JUMP = PHP_SCOPE_TICKS_PER_SECOND,
    SECONDS_AFTER_LIMIT = 2, /* for its shutdown functions: the default of hard_timeout */
};

static void (*next_interrupt)(zend_execute_data *execute_data);
static ZEND_INI_MH((*engine_update_limit));

static void allow_seconds(php_scope_request *request, zend_long seconds)
{
    const zend_long most = UINT32_MAX / PHP_SCOPE_TICKS_PER_SECOND / 2;
    request->cpu_time.used = 0;
    /* The first tick may come at once. */
    request->cpu_time.limit =
        seconds > 0 && seconds < most ? (uint32_t)seconds * PHP_SCOPE_TICKS_PER_SECOND + 1 : 0;
}

static void set_limit(php_scope_request *request, const zend_string *setting)
{
    request->cpu_time.seconds = setting ? php_scope_ini_number(setting) : 0;
    allow_seconds(request, request->cpu_time.seconds);
}

void php_scope_start_time_limit(php_scope_request *request)
{
    set_limit(request, php_scope_pinned_entries[PHP_SCOPE_MAX_EXECUTION_TIME]->value);
}

static bool is_worker(void)
{
    return php_scope_boundary && strcmp(sapi_module.name, "cli") == 0;
}

/* A switch puts values back at the DEACTIVATE stage. In a worker, the server's own value is only
 * what its requests start from. */
static ZEND_INI_MH(update_limit)
{
    php_scope_request *request = php_scope_current_request;
    if (request && stage == ZEND_INI_STAGE_RUNTIME) {
        set_limit(request, new_value);
    }
    return request || is_worker() || (php_scope_boundary && stage == ZEND_INI_STAGE_DEACTIVATE)
               ? SUCCESS
               : engine_update_limit(entry, new_value, mh_arg1, mh_arg2, mh_arg3, stage);
}

/* Stopping there would leave the other requests with half a file. */
static bool is_loading(const zend_execute_data *frame)
{
    for (; frame; frame = frame->prev_execute_data) {
        if (frame->func && ZEND_USER_CODE(frame->func->type) &&
            frame->opline->opcode == ZEND_INCLUDE_OR_EVAL &&
            (frame->opline->extended_value == ZEND_INCLUDE_ONCE ||
             frame->opline->extended_value == ZEND_REQUIRE_ONCE)) {
            return true;
        }
    }
    return EG(in_autoload) && zend_hash_num_elements(EG(in_autoload));
}

static bool can_stop_here(const php_scope_request *request, zend_execute_data *frame)
{
    return !request->is_in_fatal_error && !php_scope_is_compiling() &&
           (request->cpu_time.attempts >= TICKS_TO_FINISH_LOADING || !is_loading(frame)) &&
           php_scope_prepare_to_throw(frame);
}

static void stop_at_limit(php_scope_request *request, bool can_throw)
{
    zend_long seconds = request->cpu_time.seconds;
    char message[sizeof("Maximum execution time of  seconds exceeded") + MAX_LENGTH_OF_LONG];
    snprintf(message, sizeof(message),
             "Maximum execution time of " ZEND_LONG_FMT " second%s exceeded", seconds,
             seconds == 1 ? "" : "s");
    allow_seconds(request, SECONDS_AFTER_LIMIT);
    PG(connection_status) |= PHP_CONNECTION_TIMEOUT;
    if (!can_throw) {
        zend_error_noreturn(E_ERROR, "%s", message);
    }
    php_scope_raise_fatal_error(message);
}

static void stop_at_deadline(php_scope_request *request, bool can_throw)
{
    php_scope_stop_at_deadline(request);
    if (!can_throw) {
        zend_error_noreturn(E_ERROR, "The request was cancelled, and did not stop");
    }
    php_scope_throw_exit();
}

static void interrupt(zend_execute_data *execute_data)
{
    if (next_interrupt) {
        next_interrupt(execute_data);
    }
    php_scope_request *request = php_scope_current_request;
    if (!request || EG(exception)) {
        return;
    }
    bool is_over_limit =
        request->cpu_time.limit && request->cpu_time.used >= request->cpu_time.limit;
    if (!is_over_limit && !php_scope_is_past_deadline(request)) {
        return;
    }
    /* Otherwise the next tick tries again. */
    bool can_throw = can_stop_here(request, EG(current_execute_data));
    if (can_throw || request->cpu_time.attempts++ >= TICKS_BEFORE_JUMP) {
        request->cpu_time.attempts = 0;
        (is_over_limit ? stop_at_limit : stop_at_deadline)(request, can_throw);
    }
}

static bool hook_limit(void)
{
    zend_ini_entry *entry = php_scope_ini_entry("max_execution_time");
    engine_update_limit = entry->on_modify;
    entry->on_modify = update_limit;
    next_interrupt = zend_interrupt_function;
    zend_interrupt_function = interrupt;
    return true;
}

static void start_counting(void)
{
    if (is_worker()) {
        zend_unset_timeout();
    }
    php_scope_start_cpu_clock();
}

static void unhook_limit(void)
{
    php_scope_ini_entry("max_execution_time")->on_modify = engine_update_limit;
    zend_interrupt_function = next_interrupt;
}

const php_scope_feature php_scope_time_limit_feature = {
    .startup = hook_limit,
    .first_use = start_counting,
    .post_deactivate = php_scope_stop_cpu_clock,
    .shutdown = unhook_limit,
};
