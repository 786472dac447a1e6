/* The engine tells nobody that an include or an eval() is over. */
#ifndef PHP_SCOPE_ENGINE_CODE_END_H
#define PHP_SCOPE_ENGINE_CODE_END_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Has `notify` called with `value`, which must not be counted, when the code that was just compiled
 * for the running instruction ends, by a return or by an exception. False if it cannot be. */
bool php_scope_notice_end_of(zend_op_array *code, void (*notify)(zval *value), const zval *value);
/* The extended_value of the running instruction if it is ZEND_INCLUDE_OR_EVAL; otherwise 0. */
uint32_t php_scope_include_kind(void);

#pragma GCC visibility pop

#endif
