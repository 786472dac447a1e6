/* Calling a closure or a method of PHP code whose arguments need no checks. */
#ifndef PHP_SCOPE_ENGINE_CLOSURE_CALL_H
#define PHP_SCOPE_ENGINE_CLOSURE_CALL_H

#include "private/closure.h"

#include "zend_observer.h"

#pragma GCC visibility push(hidden)

static zend_always_inline bool php_scope_is_plain_function(const zend_function *function,
                                                           uint32_t unwanted_flags)
{
    return function->type == ZEND_USER_FUNCTION &&
           !(function->common.fn_flags & (ZEND_ACC_DEPRECATED | unwanted_flags));
}

static zend_always_inline bool php_scope_is_plain(const engine_closure *closure,
                                                  uint32_t unwanted_flags)
{
    return php_scope_is_plain_function(&closure->func, unwanted_flags);
}

/* The first half of what is left of zend_call_function() for such a call. */
static zend_always_inline zend_execute_data *
php_scope_push_call(zend_function *function, uint32_t info, void *object_or_class, zval *arguments,
                    uint32_t count, bool takes_arguments)
{
    ZEND_ASSUME(function->type == ZEND_USER_FUNCTION);
    zend_execute_data *callee = zend_vm_stack_push_call_frame(
        ZEND_CALL_TOP_FUNCTION | ZEND_CALL_DYNAMIC | info, function, count, object_or_class);
    zval *copies = ZEND_CALL_ARG(callee, 1);
    for (size_t i = 0; i < count; i++) {
        copies[i] = arguments[i];
        if (takes_arguments) {
            ZVAL_NULL(&arguments[i]);
        } else {
            Z_TRY_ADDREF(copies[i]);
        }
    }
    return callee;
}

static zend_always_inline zend_execute_data *php_scope_push_closure(engine_closure *closure,
                                                                    zval *arguments, uint32_t count,
                                                                    bool takes_arguments)
{
    uint32_t info = ZEND_CALL_CLOSURE | (closure->func.common.fn_flags & ZEND_ACC_FAKE_CLOSURE);
    void *object_or_class = closure->called_scope;
    if (!Z_ISUNDEF(closure->this_ptr)) {
        info |= ZEND_CALL_HAS_THIS;
        object_or_class = Z_OBJ(closure->this_ptr);
    }
    zend_execute_data *callee = php_scope_push_call(&closure->func, info, object_or_class,
                                                    arguments, count, takes_arguments);
    GC_ADDREF(&closure->std);
    return callee;
}

/* The second half. `result` may be NULL. */
static zend_always_inline void php_scope_execute_call(zend_execute_data *callee, zval *result)
{
    uint32_t jit_trace = EG(jit_trace_num);
    zend_init_func_execute_data(callee, &callee->func->op_array, result);
    ZEND_OBSERVER_FCALL_BEGIN(callee);
    zend_execute_ex(callee);
    EG(jit_trace_num) = jit_trace;
    zend_vm_stack_free_call_frame(callee);
}

/* zend_call_known_instance_method(), for a method that takes its arguments by value. */
static zend_always_inline void php_scope_call_method(zend_function *method, zend_object *object,
                                                     zval *result, uint32_t count, zval *arguments)
{
    /* An exception would have to be thrown again in a caller of PHP code. */
    const zend_function *caller = EG(current_execute_data) ? EG(current_execute_data)->func : NULL;
    if (caller && !ZEND_USER_CODE(caller->type) && !EG(fake_scope) &&
        php_scope_is_plain_function(method, 0)) {
        php_scope_execute_call(
            php_scope_push_call(method, ZEND_CALL_HAS_THIS, object, arguments, count, false),
            result);
    } else {
        zend_call_known_instance_method(method, object, result, count, arguments);
    }
}

/* Set bits stand for by-reference parameters among the first few. */
static zend_always_inline bool php_scope_takes_only_values(const zend_function *function,
                                                           uint32_t count)
{
    const uint8_t *flags = function->common.arg_flags;
    return count <= MAX_ARG_FLAG_NUM && !(flags[0] | flags[1] | flags[2]);
}

/* For a call that was pushed, and will not be made. */
static inline void php_scope_discard_closure_call(zend_execute_data *callee)
{
    zend_vm_stack_free_args(callee);
    OBJ_RELEASE(ZEND_CLOSURE_OBJECT(callee->func));
    zend_vm_stack_free_call_frame(callee);
}

#pragma GCC visibility pop

#endif
