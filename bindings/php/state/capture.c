/* A capture's stack takes the place of its owner's while the fiber that began it runs, or one that
 * it started. At a switch, those of the one fiber are taken out, and those of the other put in. */
#include "capture.h"

#include "../engine/modules.h"
#include "../scope/fiber.h"
#include "capture_floor.h"
#include "swoole.h"

#include "zend_closures.h"
#include "zend_exceptions.h"

#include "capture_arginfo.h"

struct php_scope_capture {
    zend_output_globals other; /* its own stack; while that is in force, the one beneath */
    php_scope_capture *outer;  /* of the same fiber, or of its starter; held */
    void *owner;
    const scope_t *scope;
    const zend_execute_data *frame; /* only compared */
    uint32_t references;
    bool is_open;
};

PHP_SCOPE_PER_THREAD const php_scope_output_hook *php_scope_output_template;

static PHP_SCOPE_PER_THREAD HashTable
    innermost; /* each fiber context's capture, held; valid while `watchers` */
static PHP_SCOPE_PER_THREAD int watchers;
#define innermost PHP_SCOPE_THREAD_COPY(innermost)
#define watchers PHP_SCOPE_THREAD_COPY(watchers)

static void *current_owner(void)
{
    return php_scope_output ? php_scope_output->current_owner() : NULL;
}

static zend_output_globals *home_of(const php_scope_capture *capture)
{
    return php_scope_output ? php_scope_output->globals_of(capture->owner) : &PHP_SCOPE_OUTPUT;
}

static php_scope_capture *capture_of(const zend_fiber_context *context)
{
    return watchers ? zend_hash_index_find_ptr(&innermost, php_scope_key_of(context)) : NULL;
}

static php_scope_capture *hold(php_scope_capture *capture)
{
    if (capture) {
        capture->references++;
    }
    return capture;
}

void php_scope_release_capture(php_scope_capture *capture)
{
    while (capture && --capture->references == 0) {
        php_scope_capture *outer = capture->outer;
        php_scope_free_output_stack(&capture->other);
        efree(capture);
        capture = outer;
    }
}

static void set_capture(const zend_fiber_context *context, php_scope_capture *capture)
{
    php_scope_capture *before = capture_of(context);
    if (capture) {
        php_scope_watch_output(!before);
        zend_hash_index_update_ptr(&innermost, php_scope_key_of(context), hold(capture));
    } else if (before) {
        zend_hash_index_del(&innermost, php_scope_key_of(context));
        php_scope_watch_output(-1);
    }
    php_scope_release_capture(before);
}

php_scope_capture *php_scope_hold_open_capture(php_scope_capture *capture)
{
    const void *owner = capture ? capture->owner : NULL;
    while (capture && (!capture->is_open || capture->owner != owner)) {
        capture = capture->outer;
    }
    return hold(capture);
}

php_scope_capture *php_scope_hold_capture(void)
{
    php_scope_capture *capture = capture_of(EG(current_fiber_context));
    while (capture && capture->owner != current_owner()) {
        capture = capture->outer;
    }
    return php_scope_hold_open_capture(capture);
}

zend_output_globals *php_scope_stack_of_capture(php_scope_capture *capture)
{
    return &capture->other;
}

/* ---- Switching ---- */

static void exchange(php_scope_capture *capture)
{
    /* Swoole itself moves PHP's own stack with a coroutine. */
    if (capture->is_open && (capture->owner || !php_scope_is_switching_coroutines)) {
        php_scope_swap_output_stacks(home_of(capture), &capture->other);
    }
}

static void put_in(php_scope_capture *capture)
{
    if (capture) {
        put_in(capture->outer);
        exchange(capture);
    }
}

/* A loop's fibers, which run everybody's callbacks, are started from within Scope::run(). */
static bool is_started_for(const php_scope_capture *capture, zend_fiber_context *context)
{
    if (context->status != ZEND_FIBER_STATUS_INIT || context->kind != zend_ce_fiber ||
        php_scope_is_collector(zend_fiber_from_context(context)) ||
        php_scope_suspended_scope(context) != capture->scope) {
        return false;
    }
    const zend_execute_data *frame = EG(current_execute_data);
    for (; frame && frame != capture->frame; frame = frame->prev_execute_data) {
        if (frame->func && frame->func->common.scope == php_scope_ce) {
            return false;
        }
    }
    return true;
}

static void on_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    php_scope_capture *leaving = capture_of(from);
    for (php_scope_capture *capture = leaving; capture; capture = capture->outer) {
        exchange(capture);
    }
    if (leaving && is_started_for(leaving, to)) {
        set_capture(to, leaving);
    }
    if (php_scope_output) {
        php_scope_output->switching(from, to);
    }
    if (from->status == ZEND_FIBER_STATUS_DEAD) {
        set_capture(from, NULL);
    }
    put_in(capture_of(to));
}

void php_scope_watch_output(int change)
{
    if (!watchers && change) {
        zend_hash_init(&innermost, 0, NULL, NULL, false);
    }
    watchers += change;
    if (!watchers && change) {
        zend_hash_destroy(&innermost);
    }
    php_scope_switch_hooks.leaving = watchers ? on_switch : NULL;
    php_scope_switch_hooks.has_any = true;
}

/* ---- Scope\capture() ---- */

static php_scope_capture *begin(const zend_execute_data *frame)
{
    php_scope_capture *capture = emalloc(sizeof(*capture));
    *capture = (php_scope_capture){
        .outer = hold(capture_of(EG(current_fiber_context))),
        .owner = current_owner(),
        .scope = php_scope_current(),
        .frame = frame,
        .references = 1,
        .is_open = true,
    };
    php_scope_lay_floor(&capture->other);
    set_capture(EG(current_fiber_context), capture);
    exchange(capture);
    return capture;
}

static void end_open_buffers(const php_scope_capture *capture)
{
    while (home_of(capture) == &PHP_SCOPE_OUTPUT && OG(handlers).top > 1 && !EG(exception) &&
           !php_scope_is_output_busy(&PHP_SCOPE_OUTPUT)) {
        OG(active)->flags |= PHP_OUTPUT_HANDLER_REMOVABLE;
        php_output_end();
    }
}

/* With no `result`, its buffers go on to the stack beneath, where the script's end sends them. */
static void end(php_scope_capture *capture, zval *result)
{
    exchange(capture);
    php_output_handler *floor = php_scope_floor_of(&capture->other);
    if (result) {
        ZVAL_STRINGL_FAST(result, floor ? floor->buffer.data : "", floor ? floor->buffer.used : 0);
    }
    /* A fiber that is suspended in one of its handlers must come back to it. */
    capture->is_open = php_scope_is_output_busy(&capture->other);
    if (!result && floor && !capture->is_open && !php_scope_is_output_busy(home_of(capture))) {
        php_scope_reveal_floor(floor);
        php_scope_move_output_handlers(&capture->other, 0, home_of(capture));
    }
    set_capture(EG(current_fiber_context), capture->outer);
    if (!capture->is_open) {
        php_scope_free_output_stack(&capture->other);
    }
    php_scope_release_capture(capture);
}

static void call_captured(void *argument)
{
    const php_scope_call *call = argument;
    php_scope_capture *capture = begin(call->frame);
    zend_try
    {
        zval ignored;
        call_user_function(NULL, NULL, ZEND_CALL_ARG(call->frame, 1), &ignored, 0, NULL);
        zval_ptr_dtor(&ignored);
        end_open_buffers(capture);
    }
    zend_catch
    {
        end(capture, NULL);
        zend_bailout();
    }
    zend_end_try();
    end(capture, EG(exception) && zend_is_unwind_exit(EG(exception)) ? NULL : call->result);
}

ZEND_FUNCTION(Scope_capture)
{
    zend_object *callback = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ_OF_CLASS(callback, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    php_scope_call call = {.frame = execute_data, .result = return_value};
    php_scope_run_call(php_scope_current(), call_captured, &call);
}

static bool declare(void)
{
    php_scope_hide_floors();
    return php_scope_add_functions(NULL, ext_functions);
}

/* A fatal error leaves fibers as they are. */
static void forget_captures(void)
{
    watchers = 0;
    php_scope_switch_hooks.leaving = NULL;
    php_scope_output = NULL;
}

const php_scope_feature php_scope_capture_feature = {
    .startup = declare,
    .activate = forget_captures,
};
