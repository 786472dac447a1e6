/* A fiber that leaves in the middle of a call from C code into PHP code. */
#ifndef PHP_SCOPE_SERVE_CALLBACKS_H
#define PHP_SCOPE_SERVE_CALLBACKS_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Spares the switches of a request looking beneath `frame`, its call of serve(). Set the frame's
 * opline to NULL before it returns. */
void php_scope_note_serving_frame(zend_execute_data *frame);
/* Call before a jump out of the running frames: the engine will not finish their operations. */
void php_scope_abandon_callbacks(void);

#pragma GCC visibility pop

#endif
