/* Throwing from zend_interrupt_function. */
#ifndef PHP_SCOPE_ENGINE_INTERRUPT_H
#define PHP_SCOPE_ENGINE_INTERRUPT_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Whether an exception thrown now unwinds `frame`, the current one, without harm. It may move the
 * frame back to the call that it has just made, so throw if this returns true. */
bool php_scope_prepare_to_throw(zend_execute_data *frame);

#pragma GCC visibility pop

#endif
