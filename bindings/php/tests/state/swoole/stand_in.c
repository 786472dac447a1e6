/* Stands in for Swoole: coroutines with a C stack and a VM stack of their own, which are reported
 * to the fiber observers as Swoole reports its own, and only if swoole.enable_fiber_mock is on.
 * With $OTHER_RUNTIME it is some other runtime, which has no such setting. */
#include "../../module.h"

#include "zend_fibers.h"
#include "zend_observer.h"

#include <ucontext.h>

enum { C_STACK_SIZE = 1 << 20, VM_STACK_SIZE = 8192, MOST_COROUTINES = 16 };

typedef struct coroutine {
    ucontext_t registers;
    struct coroutine *origin;
    zend_fiber_context *mock;
    zval callback;
    void *c_stack;
    bool has_ended;
    zend_vm_stack vm_stack;
    zval *vm_stack_top;
    zval *vm_stack_end;
    zend_execute_data *frame;
    JMP_BUF *bailout;
} coroutine;

static coroutine coroutines[MOST_COROUTINES];
static coroutine *running = coroutines;
static zend_long count;
static bool reports;
static bool is_silenced;

static void switch_to(coroutine *to)
{
    coroutine *from = running;
    coroutines[0].mock = EG(main_fiber_context);
    if (from->mock && to->mock && !is_silenced) {
        zend_observer_fiber_switch_notify(from->mock, to->mock);
    }
    if (from->has_ended && from->mock) {
        zend_observer_fiber_destroy_notify(from->mock);
        efree(from->mock);
    }
    from->vm_stack = EG(vm_stack);
    from->vm_stack_top = EG(vm_stack_top);
    from->vm_stack_end = EG(vm_stack_end);
    from->frame = EG(current_execute_data);
    from->bailout = EG(bailout);
    EG(vm_stack) = to->vm_stack;
    EG(vm_stack_top) = to->vm_stack_top;
    EG(vm_stack_end) = to->vm_stack_end;
    EG(current_execute_data) = to->frame;
    EG(bailout) = to->bailout;
    running = to;
    swapcontext(&from->registers, &to->registers);
}

static void run(void)
{
    zval result;
#ifdef ZEND_CHECK_STACK_LIMIT
    EG(stack_limit) = NULL;
#endif
    call_user_function(NULL, NULL, &running->callback, &result, 0, NULL);
    zval_ptr_dtor(&result);
    zval_ptr_dtor(&running->callback);
    running->has_ended = true;
    switch_to(running->origin);
}

static void resume(coroutine *target)
{
    target->origin = running;
    switch_to(target);
    if (target->has_ended) {
        efree(target->vm_stack);
        efree(target->c_stack);
    }
}

static ZEND_FUNCTION(coroutine_create)
{
    coroutine *own = &coroutines[++count];
    ZVAL_COPY(&own->callback, ZEND_CALL_ARG(execute_data, 1));
    own->c_stack = emalloc(C_STACK_SIZE);
    getcontext(&own->registers);
    own->registers.uc_stack = (stack_t){.ss_sp = own->c_stack, .ss_size = C_STACK_SIZE};
    makecontext(&own->registers, run, 0);
    own->vm_stack = zend_vm_stack_new_page(VM_STACK_SIZE, NULL);
    own->vm_stack_top = own->vm_stack->top;
    own->vm_stack_end = own->vm_stack->end;
    if (reports) {
        own->mock = ecalloc(1, sizeof(*own->mock));
        memset((void *)&own->mock->kind, -1, sizeof(own->mock->kind));
        zend_observer_fiber_init_notify(own->mock);
    }
    RETVAL_LONG(count);
    resume(own);
}

static ZEND_FUNCTION(coroutine_yield)
{
    (void)execute_data, (void)return_value;
    switch_to(running->origin);
}

static ZEND_FUNCTION(coroutine_resume)
{
    (void)return_value;
    resume(&coroutines[Z_LVAL_P(ZEND_CALL_ARG(execute_data, 1))]);
}

/* As a runtime would that reports only some of its switches. */
static ZEND_FUNCTION(coroutine_yield_unreported)
{
    (void)execute_data, (void)return_value;
    is_silenced = true;
    switch_to(running->origin);
}

static PHP_INI_MH(set_reports)
{
    (void)entry, (void)mh_arg1, (void)mh_arg2, (void)mh_arg3, (void)stage;
    reports = zend_ini_parse_bool(new_value);
    return SUCCESS;
}

/* clang-format off */
PHP_INI_BEGIN()
    PHP_INI_ENTRY("swoole.enable_fiber_mock", "Off", PHP_INI_ALL, set_reports)
PHP_INI_END()

static const zend_function_entry functions[] = {
    ZEND_FE(coroutine_create, any_arguments)
    ZEND_FE(coroutine_yield, any_arguments)
    ZEND_FE(coroutine_yield_unreported, any_arguments)
    ZEND_FE(coroutine_resume, any_arguments)
    ZEND_FE_END
};

TEST_MODULE(swoole, functions, getenv("OTHER_RUNTIME") || REGISTER_INI_ENTRIES() == SUCCESS, )
/* clang-format on */
