/* Calling C and PHP functions inside a scope. */
#include "call.h"

#include "../engine/closure_call.h"
#include "../engine/named_arguments.h"
#include "bound_closure.h"
#include "boundary.h"
#include "fiber.h"
#include "vm_stack.h"

zend_object_handlers php_scope_bound_handlers;

typedef struct closure_call {
    php_scope_call call;
    zend_execute_data *callee;
} closure_call;

static inline void execute_closure(void *argument);

static void enter_and_run(scope_t *scope, void (*body)(void *argument), void *argument,
                          zval *result)
{
    scope_frame_t frame;
    scope_mark_t outside = scope_mark(&php_scope_runtime);
    if (!php_scope_check_stack() ||
        !php_scope_check(scope_enter(&php_scope_runtime, scope, &frame))) {
        if (body == execute_closure) {
            php_scope_discard_closure_call(((closure_call *)argument)->callee);
        }
        return;
    }
    zend_try
    {
        if (UNEXPECTED(php_scope_boundary)) {
            php_scope_boundary->guard(body, argument);
        } else {
            body(argument);
        }
    }
    zend_catch
    {
        scope_unwind(&php_scope_runtime, outside);
        zend_bailout();
    }
    zend_end_try();
    if (UNEXPECTED(scope_leave(&php_scope_runtime, &frame) != SCOPE_OK)) {
        zend_error_noreturn(E_ERROR, "A scope was left out of order: some runtime has switched "
                                     "coroutines without reporting it");
    }
    php_scope_cross_boundary(result);
}

void php_scope_run(scope_t *scope, void (*body)(void *argument), void *argument)
{
    enter_and_run(scope, body, argument, NULL);
}

static zend_always_inline void run_call(scope_t *scope, void (*body)(void *call),
                                        php_scope_call *call)
{
    zend_fiber_context *context = EG(current_fiber_context);
    php_scope_fiber *fiber = NULL;
    if (context->kind == zend_ce_fiber) {
        fiber = php_scope_fiber_of(zend_fiber_from_context(context));
        call->outer = fiber->calls;
        fiber->calls = call;
    }
    if (scope == php_scope_current()) {
        body(call);
    } else {
        enter_and_run(scope, body, call, call->result);
    }
    if (fiber) {
        fiber->calls = call->outer;
    }
}

void php_scope_run_call(scope_t *scope, void (*body)(void *call), php_scope_call *call)
{
    run_call(scope, body, call);
}

/* ---- Any callable ---- */

typedef struct callable_call {
    php_scope_call call;
    zend_fcall_info *fci;
    zend_fcall_info_cache *fcc;
} callable_call;

static void call_through_engine(void *argument)
{
    const callable_call *call = argument;
    zend_call_function(call->fci, call->fcc);
}

static zend_never_inline void run_any_callable(INTERNAL_FUNCTION_PARAMETERS)
{
    zend_fcall_info fci;
    zend_fcall_info_cache fcc;
    ZEND_PARSE_PARAMETERS_START(1, -1)
    Z_PARAM_FUNC(fci, fcc)
    Z_PARAM_VARIADIC_WITH_NAMED(fci.params, fci.param_count, fci.named_params)
    ZEND_PARSE_PARAMETERS_END();
    fci.retval = return_value;
    callable_call call = {{.frame = execute_data, .result = return_value}, &fci, &fcc};
    php_scope_run_call(php_scope_of(Z_OBJ_P(ZEND_THIS)), call_through_engine, &call.call);
    if (Z_ISREF_P(return_value)) {
        zend_unwrap_reference(return_value);
    }
}

static zend_never_inline void forward_any_call(INTERNAL_FUNCTION_PARAMETERS,
                                               const bound_closure *bound)
{
    engine_closure *wrapped = bound->wrapped;
    bool has_named = EX_CALL_INFO() & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS;
    zend_fcall_info fci = {
        .size = sizeof(fci),
        .retval = return_value,
        .params = ZEND_CALL_ARG(execute_data, 1),
        .param_count = ZEND_NUM_ARGS(),
        .named_params = has_named ? EX(extra_named_params) : NULL,
    };
    zend_fcall_info_cache fcc = {
        .function_handler = &wrapped->func,
        .called_scope = wrapped->called_scope,
        .object = Z_ISUNDEF(wrapped->this_ptr) ? NULL : Z_OBJ(wrapped->this_ptr),
    };
    callable_call call = {
        {.frame = execute_data, .held = ZEND_CLOSURE_OBJECT(EX(func)), .result = return_value},
        &fci,
        &fcc};
    php_scope_run_call(php_scope_of(bound->scope), call_through_engine, &call.call);
}

/* ---- A closure of PHP code, with arguments that need no checks ---- */

static inline void execute_closure(void *argument)
{
    const closure_call *call = argument;
    php_scope_execute_call(call->callee, call->call.result);
}

ZEND_METHOD(Scope, run)
{
    zval *callback = ZEND_CALL_ARG(execute_data, 1);
    scope_t *scope = php_scope_of(Z_OBJ_P(ZEND_THIS));
    uint32_t count = ZEND_NUM_ARGS() - 1;
    if (UNEXPECTED(
            !ZEND_NUM_ARGS() || !php_scope_is_closure(callback) ||
            (EX_CALL_INFO() & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS) ||
            !php_scope_is_plain((engine_closure *)Z_OBJ_P(callback), ZEND_ACC_RETURN_REFERENCE) ||
            !php_scope_takes_only_values(&((engine_closure *)Z_OBJ_P(callback))->func, count))) {
        run_any_callable(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    closure_call call;
    call.call.frame = execute_data;
    call.call.held = NULL;
    call.callee =
        php_scope_push_closure((engine_closure *)Z_OBJ_P(callback), callback + 1, count, false);
    call.call.result = return_value;
    run_call(scope, execute_closure, &call.call);
}

ZEND_NAMED_FUNCTION(php_scope_call_bound)
{
    bound_closure *bound = (bound_closure *)ZEND_CLOSURE_OBJECT(EX(func));
    if (UNEXPECTED(bound->closure.std.handlers != &php_scope_bound_handlers)) {
        zend_throw_error(NULL, "Another extension copied a bound closure without its scope");
        RETURN_THROWS();
    }
    php_scope_forget_named_arguments(execute_data);
    /* With this frame out of the chain, strict_types, error messages and backtraces see the real
     * caller. */
    EG(current_execute_data) = EX(prev_execute_data);
    if (UNEXPECTED(
            !php_scope_is_plain(bound->wrapped, 0) ||
            (EX_CALL_INFO() & (ZEND_CALL_HAS_EXTRA_NAMED_PARAMS | ZEND_CALL_MAY_HAVE_UNDEF)))) {
        forward_any_call(INTERNAL_FUNCTION_PARAM_PASSTHRU, bound);
    } else {
        closure_call call;
        call.call.frame = execute_data;
        call.call.held = &bound->closure.std;
        call.callee = php_scope_push_closure(bound->wrapped, ZEND_CALL_ARG(execute_data, 1),
                                             ZEND_NUM_ARGS(), true);
        call.call.result = return_value;
        run_call(php_scope_of(bound->scope), execute_closure, &call.call);
    }
    EG(current_execute_data) = execute_data;
    /* How zend_closure_internal_handler() has the engine release the closure after a call. */
    ZEND_ADD_CALL_FLAG(execute_data, ZEND_CALL_RELEASE_THIS);
    Z_OBJ(EX(This)) = ZEND_CLOSURE_OBJECT(EX(func));
}
