/* Working round a pending exception. */
#include "exceptions.h"

void php_scope_despite_exception(void (*body)(void *argument), void *argument)
{
    zend_object *pending = EG(exception);
    if (EXPECTED(!pending)) {
        body(argument);
        return;
    }
    zend_execute_data *frame = EG(current_execute_data);
    bool in_script = frame && frame->func && ZEND_USER_CODE(frame->func->type);
    if (in_script) {
        zend_rethrow_exception(frame);
    }
    const zend_op *thrower = EG(opline_before_exception);
    EG(exception) = NULL;
    body(argument);
    EG(opline_before_exception) = thrower;
    if (in_script) {
        /* `body` may have stopped an exit, and set the frame to go on. */
        frame->opline = EG(exception_op);
    }
    if (EG(exception)) {
        zend_exception_set_previous(EG(exception), pending);
    } else {
        EG(exception) = pending;
    }
}

zend_object *php_scope_take_exception(void)
{
    zend_object *exception = EG(exception);
    zend_execute_data *frame = EG(current_execute_data);
    EG(exception) = NULL;
    if (frame && frame->func && ZEND_USER_CODE(frame->func->type) &&
        frame->opline->opcode == ZEND_HANDLE_EXCEPTION) {
        frame->opline = EG(opline_before_exception);
    }
    return exception;
}
