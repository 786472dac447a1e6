/* The stack of output handlers in a zend_output_globals, which need not be the live one. */
#ifndef PHP_SCOPE_ENGINE_OUTPUT_H
#define PHP_SCOPE_ENGINE_OUTPUT_H

#include "compat.h"

#pragma GCC visibility push(hidden)

#ifdef ZTS
#define PHP_SCOPE_OUTPUT (*TSRMG_BULK_STATIC(output_globals_id, zend_output_globals *))
#else
#define PHP_SCOPE_OUTPUT output_globals
#endif

void php_scope_init_output_stack(zend_output_globals *output);
/* Frees the handlers without calling them, and leaves the stack empty. */
void php_scope_free_output_stack(zend_output_globals *output);
/* The flags, and where output started, stay. */
void php_scope_swap_output_stacks(zend_output_globals *one, zend_output_globals *other);
/* Whether a handler is running, or php_output_flush() has taken one off for a moment. */
bool php_scope_is_output_busy(const zend_output_globals *output);
/* Moves the handlers of `from`, from level `first` up, to the top of `to`. Neither may be busy. */
void php_scope_move_output_handlers(zend_output_globals *from, int first, zend_output_globals *to);

#pragma GCC visibility pop

#endif
