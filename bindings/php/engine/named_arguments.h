/* See named_arguments.c. */
#ifndef PHP_SCOPE_ENGINE_NAMED_ARGUMENTS_H
#define PHP_SCOPE_ENGINE_NAMED_ARGUMENTS_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* For the call that a frame of PHP code is making. */
void php_scope_forget_argument_positions(const zend_execute_data *execute_data);

static zend_always_inline void php_scope_forget_named_arguments(const zend_execute_data *call)
{
    const zend_execute_data *caller = call->prev_execute_data;
    if (PHP_SCOPE_CACHES_NAMES_BY_ADDRESS && !(ZEND_CALL_INFO(call) & ZEND_CALL_TOP) &&
        UNEXPECTED(caller->opline->extended_value & ZEND_FCALL_MAY_HAVE_EXTRA_NAMED_PARAMS)) {
        php_scope_forget_argument_positions(caller);
    }
}

#pragma GCC visibility pop

#endif
