/* The handler at the bottom of a capture's stack. It collects the output, and PHP code cannot see
 * it: without any, php_output_op() would send the headers and write to the client. */
#ifndef PHP_SCOPE_STATE_CAPTURE_FLOOR_H
#define PHP_SCOPE_STATE_CAPTURE_FLOOR_H

#include "../engine/output.h"

#pragma GCC visibility push(hidden)

/* Makes `output` a new stack with only a floor. */
void php_scope_lay_floor(zend_output_globals *output);
/* NULL if the engine has ended it, as at a fatal error. */
php_output_handler *php_scope_floor_of(const zend_output_globals *output);
/* Turns it into an ordinary buffer. */
void php_scope_reveal_floor(php_output_handler *floor);
/* Call in MINIT. */
void php_scope_hide_floors(void);

#pragma GCC visibility pop

#endif
