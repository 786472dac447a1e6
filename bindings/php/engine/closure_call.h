/* Calling a closure of PHP code whose arguments need no checks. */
#ifndef PHP_SCOPE_ENGINE_CLOSURE_CALL_H
#define PHP_SCOPE_ENGINE_CLOSURE_CALL_H

#include "private/closure.h"

#pragma GCC visibility push(hidden)

static zend_always_inline bool php_scope_is_plain(const engine_closure *closure,
                                                  uint32_t unwanted_flags)
{
    return closure->func.type == ZEND_USER_FUNCTION &&
           !(closure->func.common.fn_flags & (ZEND_ACC_DEPRECATED | unwanted_flags));
}

/* The first half of what is left of zend_call_function() for such a call. */
static zend_always_inline zend_execute_data *php_scope_push_closure(engine_closure *closure,
                                                                    zval *arguments, uint32_t count,
                                                                    bool takes_arguments)
{
    uint32_t info = ZEND_CALL_TOP_FUNCTION | ZEND_CALL_DYNAMIC | ZEND_CALL_CLOSURE |
                    (closure->func.common.fn_flags & ZEND_ACC_FAKE_CLOSURE);
    void *object_or_class = closure->called_scope;
    if (!Z_ISUNDEF(closure->this_ptr)) {
        info |= ZEND_CALL_HAS_THIS;
        object_or_class = Z_OBJ(closure->this_ptr);
    }
    ZEND_ASSUME(closure->func.type == ZEND_USER_FUNCTION);
    zend_execute_data *callee =
        zend_vm_stack_push_call_frame(info, &closure->func, count, object_or_class);
    zval *copies = ZEND_CALL_ARG(callee, 1);
    for (size_t i = 0; i < count; i++) {
        copies[i] = arguments[i];
        if (takes_arguments) {
            ZVAL_NULL(&arguments[i]);
        } else {
            Z_TRY_ADDREF(copies[i]);
        }
    }
    GC_ADDREF(&closure->std);
    return callee;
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
