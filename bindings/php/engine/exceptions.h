/* Pending exceptions, errors, and the frames that they need. */
#ifndef PHP_SCOPE_ENGINE_EXCEPTIONS_H
#define PHP_SCOPE_ENGINE_EXCEPTIONS_H

#include "compat.h"

#include "zend_exceptions.h"

#pragma GCC visibility push(hidden)

/* Calls `body` with any pending exception set aside, as zend_objects_destroy_object() does. */
void php_scope_despite_exception(void (*body)(void *argument), void *argument);
/* Removes the pending exception, and hands over its reference. */
zend_object *php_scope_take_exception(void);

/* Drops errors before any handler or log sees them, as sccp.c does in the optimizer. */
static zend_always_inline int php_scope_ignore_errors(void)
{
    return EG(capture_warnings_during_sccp)++;
}

static zend_always_inline void php_scope_heed_errors(int as_before)
{
    EG(capture_warnings_during_sccp) = as_before;
}

/* A frame with no callers, as PHP has before and after a script. With none at all,
 * zend_throw_exception_internal() would be fatal. */
static zend_always_inline void php_scope_enter_bare_frame(zend_execute_data *frame)
{
    static const zend_internal_function nameless = {.type = ZEND_INTERNAL_FUNCTION};
    *frame = (zend_execute_data){.func = (zend_function *)&nameless};
    EG(current_execute_data) = frame;
}

#pragma GCC visibility pop

#endif
