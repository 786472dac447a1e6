/* zend_interrupt_helper() runs before an opline, but ZEND_HANDLE_EXCEPTION takes that opline for
 * one that has run: it would free an argument that was never sent, or miss an operand. */
#include "interrupt.h"

static bool can_throw_before(const zend_execute_data *frame)
{
    const zend_op *opline = frame->opline;
    /* On the way back from `finally`, loop variables are freed but still count as live. */
    if (frame->call ||
        (opline > frame->func->op_array.opcodes && opline[-1].opcode == ZEND_FAST_CALL)) {
        return false;
    }
    switch (opline->opcode) {
    case ZEND_FE_FETCH_R:
    case ZEND_FE_FETCH_RW:
        return true;
    case ZEND_ROPE_INIT:
    case ZEND_HANDLE_EXCEPTION:
        return false;
    default:
        break;
    }
    const zend_op *end = frame->func->op_array.opcodes + frame->func->op_array.last;
    return opline >= frame->func->op_array.opcodes && opline < end &&
           !((opline->op1_type | opline->op2_type) & (IS_TMP_VAR | IS_VAR)) &&
           !(opline + 1 < end && opline[1].opcode == ZEND_OP_DATA);
}

/* zend_call_function() also looks for an interrupt, in the middle of an opline, with its callee
 * still on the stack. */
static bool is_between_oplines(zend_execute_data *frame)
{
    zend_execute_data *top = frame->call ? frame->call : frame;
    uint32_t size = zend_vm_calc_used_stack(ZEND_CALL_NUM_ARGS(top), top->func);
    return (char *)EG(vm_stack_top) == (char *)top + size;
}

/* In a loop around a slow internal function, nearly every interrupt comes just after that call. */
static bool blame_last_call(zend_execute_data *frame)
{
    const zend_op_array *code = &frame->func->op_array;
    const zend_op *call = frame->opline - 1;
    if (call < code->opcodes || call >= code->opcodes + code->last ||
        (call->opcode != ZEND_DO_ICALL && call->opcode != ZEND_DO_FCALL &&
         call->opcode != ZEND_DO_FCALL_BY_NAME) ||
        !is_between_oplines(frame)) {
        return false;
    }
    frame->opline = call;
    if (call->result_type & (IS_TMP_VAR | IS_VAR)) {
        /* zend_interrupt_helper() would only forget it. */
        zval_ptr_dtor_nogc(ZEND_CALL_VAR(frame, call->result.var));
    }
    return true;
}

bool php_scope_prepare_to_throw(zend_execute_data *frame)
{
    if (!frame || !frame->func || EG(exception)) {
        return false;
    }
    return !ZEND_USER_CODE(frame->func->type) || can_throw_before(frame) ||
           (!PHP_SCOPE_INTERRUPTS_INSIDE_CALLS && blame_last_call(frame));
}
