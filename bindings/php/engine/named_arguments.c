/* In older engines zend_handle_named_arg() remembers where a call site's named arguments go under
 * the callee's address, and trusts that even when another closure has taken the address. Bound
 * closures are short-lived, so they would hit this where the closures that they wrap do not. */
#include "named_arguments.h"

static int nesting_change(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_DO_FCALL:
    case ZEND_DO_ICALL:
    case ZEND_DO_UCALL:
    case ZEND_DO_FCALL_BY_NAME:
    case ZEND_CALLABLE_CONVERT:
        return 1;
    case ZEND_INIT_FCALL:
    case ZEND_INIT_FCALL_BY_NAME:
    case ZEND_INIT_NS_FCALL_BY_NAME:
    case ZEND_INIT_DYNAMIC_CALL:
    case ZEND_INIT_USER_CALL:
    case ZEND_INIT_METHOD_CALL:
    case ZEND_INIT_STATIC_METHOD_CALL:
    case ZEND_NEW:
        return -1;
    default:
        return 0;
    }
}

static bool names_an_argument(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_SEND_VAL_EX:
    case ZEND_SEND_VAR_EX:
    case ZEND_SEND_VAR_NO_REF_EX:
    case ZEND_SEND_FUNC_ARG:
    case ZEND_CHECK_FUNC_ARG:
        return opline->op2_type == IS_CONST;
    default:
        return false;
    }
}

void php_scope_forget_argument_positions(const zend_execute_data *execute_data)
{
    const zend_op *opline = EX(opline);
    for (int nesting = nesting_change(opline);
         nesting > 0 && opline > EX(func)->op_array.opcodes;) {
        nesting += nesting_change(--opline);
        if (nesting == 1 && names_an_argument(opline)) {
            CACHE_PTR(opline->result.num, NULL);
        }
    }
}
