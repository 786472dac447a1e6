/* A request's error and exception handlers. */
#include "sapi.h"

void php_scope_note_boot_handlers(php_scope_request *request)
{
    const php_scope_globals *parked = request->origin->self ? &request->origin->parked : NULL;
    ZVAL_COPY(&request->boot_error_handler,
              parked ? &parked->user_error_handler : php_scope_server_error_handler());
    ZVAL_COPY(&request->boot_exception_handler,
              parked ? &parked->user_exception_handler : &EG(user_exception_handler));
    request->boot_error_types = parked ? parked->user_error_handler_error_reporting
                                       : EG(user_error_handler_error_reporting);
    request->parked.user_error_handlers_error_reporting.size = sizeof(int);
    request->parked.user_error_handlers.size = sizeof(zval);
    request->parked.user_exception_handlers.size = sizeof(zval);
}

void php_scope_free_handler_stack(zend_stack *stack)
{
    zval *handlers = stack->elements;
    if (!handlers) {
        return;
    }
    /* Emptied first: a destructor may use it. */
    int count = stack->top;
    zend_stack_init(stack, sizeof(zval));
    while (count-- > 0) {
        zval_ptr_dtor(&handlers[count]);
    }
    efree(handlers);
}

void php_scope_reset_handlers(php_scope_request *request)
{
    EG(user_error_handlers_error_reporting).top = 0;
    php_scope_free_handler_stack(&EG(user_error_handlers));
    php_scope_free_handler_stack(&EG(user_exception_handlers));
    EG(user_error_handler_error_reporting) = request->boot_error_types;
    php_scope_replace_value(&EG(user_error_handler), &request->boot_error_handler);
    php_scope_replace_value(&EG(user_exception_handler), &request->boot_exception_handler);
}

/* zend_user_exception_handler() would lose what the handler throws: it counts on there being no
 * frame below, which makes that fatal. */
void php_scope_handle_uncaught(void)
{
    if (Z_ISUNDEF(EG(user_exception_handler))) {
        zend_exception_error(EG(exception), E_ERROR);
        return;
    }
    zval exception;
    zval handler;
    zval result;
    ZVAL_OBJ(&exception, php_scope_take_exception());
    ZVAL_COPY_VALUE(&handler, &EG(user_exception_handler));
    ZVAL_UNDEF(&EG(user_exception_handler));
    call_user_function(NULL, NULL, &handler, &result, 1, &exception);
    zval_ptr_dtor(&result);
    if (!PHP_SCOPE_EXCEPTION_HANDLER_COVERS_SHUTDOWN && EG(exception)) {
        php_scope_replace_value(&EG(user_exception_handler), &(zval){0});
    }
    if (Z_ISUNDEF(EG(user_exception_handler)) && !EG(exception)) {
        ZVAL_COPY_VALUE(&EG(user_exception_handler), &handler);
    } else {
        zval_ptr_dtor(&handler);
    }
    zval_ptr_dtor(&exception);
}
