/* `yield from` across scopes. */
#ifndef PHP_SCOPE_SCOPE_DELEGATION_H
#define PHP_SCOPE_SCOPE_DELEGATION_H

#include "member.h"

#pragma GCC visibility push(hidden)

/* The scope in which `generator`, which is delegating, would run next. Runs no PHP code. */
scope_t *php_scope_delegate_scope(zend_generator *generator);

#pragma GCC visibility pop

#endif
