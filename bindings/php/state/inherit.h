/* Starting the current scope from the state of another, which is not current. */
#ifndef PHP_SCOPE_STATE_INHERIT_H
#define PHP_SCOPE_STATE_INHERIT_H

#include "../scope/runtime.h"

#pragma GCC visibility push(hidden)

void php_scope_inherit_timezone(scope_t *from);
void php_scope_inherit_locale(scope_t *from);

#pragma GCC visibility pop

#endif
