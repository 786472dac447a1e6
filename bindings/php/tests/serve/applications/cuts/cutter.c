/* Counts the calls of one fiber, so that a test can make something happen at the Nth. */
#include "../../../module.h"

#include "zend_fibers.h"
#include "zend_observer.h"

#include <signal.h>

typedef enum action { COUNT, CALL_BACK, USE_UP_TIME, USE_UP_MEMORY } action;

static struct {
    const zend_fiber *fiber;
    zend_long calls, chosen;
    action action;
    zval callback;
    const zend_execute_data *entered; /* the frame that the next interrupt calls back in */
    bool is_memory_tight;
} plan;

static void (*next_interrupt)(zend_execute_data *frame);
static struct sigaction clock_handler;
static siginfo_t real_tick;

static void record_tick(int signal, siginfo_t *info, void *context)
{
    real_tick = *info;
    clock_handler.sa_sigaction(signal, info, context);
}

/* As if the timer had fired after an hour. */
static void replay_tick(void)
{
    siginfo_t tick = real_tick;
    tick.si_overrun = 360000;
    clock_handler.sa_sigaction(SIGVTALRM, &tick, NULL);
}

static void loosen_memory(void)
{
    if (plan.is_memory_tight) {
        plan.is_memory_tight = false;
        zend_set_memory_limit((size_t)PG(memory_limit));
    }
}

/* With USE_TRACKED_ALLOC, the next growth fails. PHP's own allocator checks only new chunks. */
static void tighten_memory(void)
{
    plan.is_memory_tight = true;
    zend_set_memory_limit(zend_memory_usage(is_zend_mm()) + (size_t)plan.chosen % 512);
}

/* A wait calls the event loop in the root, where meeting the limit would be the server's error. */
static bool is_in_loop(const zend_execute_data *frame)
{
    while (!frame->func || !ZEND_USER_CODE(frame->func->type)) {
        frame = frame->prev_execute_data;
    }
    const char *file = ZSTR_VAL(frame->func->op_array.filename);
    return strstr(file, "/vendor/react/") ||
           (strstr(file, "/adapters/src/") && !strstr(file, "/Frameworks/"));
}

static void count_call(zend_execute_data *frame)
{
    if (!plan.fiber || EG(active_fiber) != plan.fiber || ++plan.calls < plan.chosen) {
        return;
    }
    if (PG(last_error_type) == E_ERROR && PG(last_error_message)) {
        plan.fiber = NULL;
        loosen_memory();
    } else if (plan.action == USE_UP_TIME) {
        replay_tick();
    } else if (plan.action == USE_UP_MEMORY) {
        (is_in_loop(frame) ? loosen_memory : tighten_memory)();
    } else if (plan.action == CALL_BACK && ZEND_USER_CODE(frame->func->type) &&
               !(frame->func->common.fn_flags & ZEND_ACC_GENERATOR)) {
        /* At a function's entry no temporary is live, so the callback may throw. */
        plan.entered = frame;
        zend_atomic_bool_store_ex(&EG(vm_interrupt), true);
    }
}

static void interrupt(zend_execute_data *frame)
{
    bool is_due = frame == plan.entered;
    plan.entered = NULL;
    if (!is_due) {
        next_interrupt(frame);
        return;
    }
    const zend_fiber *fiber = plan.fiber;
    zval callback = plan.callback;
    zval result;
    plan.fiber = NULL;
    call_user_function(NULL, NULL, &callback, &result, 0, NULL);
    if (Z_TYPE(result) == IS_FALSE) {
        plan.fiber = fiber;
    }
    zval_ptr_dtor(&result);
}

static zend_observer_fcall_handlers observe(zend_execute_data *frame)
{
    (void)frame;
    return (zend_observer_fcall_handlers){count_call, NULL};
}

static void leave_fiber(zend_fiber_context *from, zend_fiber_context *to)
{
    (void)from, (void)to;
    loosen_memory();
}

/* cutter_plan(int $call, Closure|string $what): $what is "count", "time" or "memory", or a closure
 * that the caller keeps alive, and that returns false to be tried again at the next call. */
static PHP_FUNCTION(cutter_plan)
{
    zval *what = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "lz", &plan.chosen, &what) == FAILURE) {
        RETURN_THROWS();
    }
    plan.fiber = EG(active_fiber);
    plan.calls = 0;
    plan.callback = *what;
    plan.action = Z_TYPE_P(what) != IS_STRING                           ? CALL_BACK
                  : zend_string_equals_literal(Z_STR_P(what), "time")   ? USE_UP_TIME
                  : zend_string_equals_literal(Z_STR_P(what), "memory") ? USE_UP_MEMORY
                                                                        : COUNT;
}

/* Ends the plan, and returns the number of calls. */
static PHP_FUNCTION(cutter_stop)
{
    ZEND_PARSE_PARAMETERS_NONE();
    plan.fiber = NULL;
    loosen_memory();
    RETURN_LONG(plan.calls);
}

/* Call it once a request has run. It uses CPU time until the time limit's timer has fired. */
static PHP_FUNCTION(cutter_record_tick)
{
    ZEND_PARSE_PARAMETERS_NONE();
    struct sigaction recorder = {.sa_sigaction = record_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGVTALRM, &recorder, &clock_handler);
    while (!*(volatile int *)&real_tick.si_signo) {
    }
    sigaction(SIGVTALRM, &clock_handler, NULL);
}

static bool start(void)
{
    zend_observer_fcall_register(observe);
    zend_observer_fiber_switch_register(leave_fiber);
    next_interrupt = zend_interrupt_function;
    zend_interrupt_function = interrupt;
    return true;
}

/* clang-format off */
static const zend_function_entry functions[] = {
    PHP_FE(cutter_plan, any_arguments)
    PHP_FE(cutter_stop, any_arguments)
    PHP_FE(cutter_record_tick, any_arguments)
    PHP_FE_END
};
/* clang-format on */

TEST_MODULE(cutter, functions, start(), ZEND_MOD_REQUIRED("scope"))
