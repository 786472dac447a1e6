/* See yield_from.c. */
#ifndef PHP_SCOPE_ENGINE_YIELD_FROM_H
#define PHP_SCOPE_ENGINE_YIELD_FROM_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Declares the function that every operand of `yield from` is passed through. The two handlers must
 * do the same. */
bool php_scope_declare_yield_from(zif_handler handler,
                                  void (*frameless)(zval *return_value, zval *operand));

#pragma GCC visibility pop

/* The generator that is about to delegate. NULL if user code called the function by its name. */
static inline zend_generator *php_scope_delegating_caller(const zend_execute_data *caller)
{
    if (!caller || !(ZEND_CALL_INFO(caller) & ZEND_CALL_GENERATOR)) {
        return NULL;
    }
    const zend_op *next = caller->opline + 1;
    if (next->opcode == ZEND_EXT_FCALL_END) {
        next++;
    }
    return next->opcode == ZEND_YIELD_FROM ? (zend_generator *)caller->return_value : NULL;
}

#endif
