/* Takes off shared values the marks with which the engine stops recursion, while the fiber that
 * made them is away. Another would take them for its own. */
#ifndef PHP_SCOPE_SERVE_RECURSION_MARKS_H
#define PHP_SCOPE_SERVE_RECURSION_MARKS_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* For an operand of the engine's operation, and whatever it has marked inside it. */
void php_scope_set_marks_aside(zval *value);
/* For the arguments of an internal function that is calling back. */
void php_scope_set_argument_marks_aside(zend_execute_data *call, const zend_execute_data *callee);
/* For what is being serialized, which may be NULL. Its objects have no marks to lead the way. */
void php_scope_set_serializer_marks_aside(zval *value);
/* For all class constants that are being evaluated. */
void php_scope_set_constant_marks_aside(void);

#pragma GCC visibility pop

#endif
