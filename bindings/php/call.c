/* Calling C and PHP functions inside a scope. */
#include "binding.h"

#include "zend_closures.h"
#include "zend_observer.h"

typedef struct function_call {
    php_scope_call call;
    zend_fcall_info *fci;
    zend_fcall_info_cache *fcc;
} function_call;

void php_scope_run(scope_t *scope, void (*body)(void *argument), void *argument)
{
    scope_frame_t frame;
    scope_mark_t outside = scope_mark(&php_scope_runtime);
    if (!php_scope_check(scope_enter(&php_scope_runtime, scope, &frame))) {
        return;
    }
    zend_try
    {
        body(argument);
    }
    zend_catch
    {
        scope_unwind(&php_scope_runtime, outside);
        zend_bailout();
    }
    zend_end_try();
    scope_leave(&php_scope_runtime, &frame);
}

static zend_always_inline void run_call(scope_t *scope, void (*body)(void *call),
                                        php_scope_call *call)
{
    zend_fiber_context *context = EG(current_fiber_context);
    if (context->kind != zend_ce_fiber) {
        php_scope_run(scope, body, call);
        return;
    }
    php_scope_fiber *fiber = php_scope_fiber_of(zend_fiber_from_context(context));
    call->outer = fiber->calls;
    fiber->calls = call;
    php_scope_run(scope, body, call);
    fiber->calls = call->outer;
}

void php_scope_run_call(scope_t *scope, void (*body)(void *call), php_scope_call *call)
{
    run_call(scope, body, call);
}

static void call_through_engine(void *argument)
{
    function_call *call = argument;
    zend_call_function(call->fci, call->fcc);
}

static zend_always_inline bool is_plain_closure(const zend_function *function)
{
    return function && function->type == ZEND_USER_FUNCTION &&
           (function->common.fn_flags & (ZEND_ACC_CLOSURE | ZEND_ACC_DEPRECATED)) ==
               ZEND_ACC_CLOSURE;
}

/* What is left of zend_call_function() for a plain closure whose arguments need no checks. With
 * `take`, the caller's frame gives the arguments up. */
static zend_always_inline void call_closure(const function_call *call, bool take)
{
    zend_function *function = call->fcc->function_handler;
    zend_object *object = call->fcc->object;
    uint32_t count = call->fci->param_count;
    uint32_t info = ZEND_CALL_TOP_FUNCTION | ZEND_CALL_DYNAMIC | ZEND_CALL_CLOSURE |
                    (function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE) |
                    (object ? ZEND_CALL_HAS_THIS : 0);
    zend_execute_data *frame = zend_vm_stack_push_call_frame(
        info, function, count, object ? (void *)object : call->fcc->called_scope);
    zval *from = call->fci->params;
    zval *to = ZEND_CALL_ARG(frame, 1);
    for (const zval *end = from + count; from != end; from++, to++) {
        ZVAL_COPY_VALUE(to, from);
        if (!take) {
            Z_TRY_ADDREF_P(to);
        }
    }
    if (take) {
        ZEND_CALL_NUM_ARGS(call->call.frame) = 0;
    }
    GC_ADDREF(ZEND_CLOSURE_OBJECT(function));

    uint32_t jit_trace = EG(jit_trace_num);
    zend_init_func_execute_data(frame, &function->op_array, call->fci->retval);
    ZEND_OBSERVER_FCALL_BEGIN(frame);
    zend_execute_ex(frame);
    EG(jit_trace_num) = jit_trace;
    zend_vm_stack_free_call_frame(frame);
}

static void call_closure_with_copies(void *call)
{
    call_closure(call, false);
}

static void call_closure_with_originals(void *call)
{
    call_closure(call, true);
}

static zend_always_inline bool takes_references(const zend_function *function, uint32_t count)
{
    for (uint32_t position = 1; position <= count; position++) {
        if (ARG_SHOULD_BE_SENT_BY_REF(function, position)) {
            return true;
        }
    }
    return false;
}

void php_scope_call_callable(scope_t *scope, zend_fcall_info *fci, zend_fcall_info_cache *fcc,
                             zend_execute_data *frame)
{
    function_call call = {{.frame = frame}, fci, fcc};
    bool is_plain = is_plain_closure(fcc->function_handler) && !fci->named_params &&
                    !takes_references(fcc->function_handler, fci->param_count);
    run_call(scope, is_plain ? call_closure_with_copies : call_through_engine, &call.call);
}

/* Calls `fcc` in place of the bound closure that `frame` runs. With that frame out of the chain,
 * strict_types, error messages and backtraces see the real caller. */
void php_scope_forward_call(scope_t *scope, zend_fcall_info_cache *fcc, zend_execute_data *frame,
                            zval *return_value)
{
    uint32_t info = ZEND_CALL_INFO(frame);
    zend_fcall_info fci;
    fci.size = sizeof(fci);
    fci.retval = return_value;
    fci.params = ZEND_CALL_ARG(frame, 1);
    fci.param_count = ZEND_CALL_NUM_ARGS(frame);
    fci.named_params = info & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS ? frame->extra_named_params : NULL;
    function_call call = {{.frame = frame, .held = ZEND_CLOSURE_OBJECT(frame->func)}, &fci, fcc};
    bool is_plain = is_plain_closure(fcc->function_handler) &&
                    !(info & (ZEND_CALL_HAS_EXTRA_NAMED_PARAMS | ZEND_CALL_MAY_HAVE_UNDEF));

    EG(current_execute_data) = frame->prev_execute_data;
    run_call(scope, is_plain ? call_closure_with_originals : call_through_engine, &call.call);
    EG(current_execute_data) = frame;
}
