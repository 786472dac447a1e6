/* Last work: when a scope's state is finalized. */
#ifndef PHP_SCOPE_SCOPE_FINALIZE_H
#define PHP_SCOPE_SCOPE_FINALIZE_H

#include "scope_object.h"

#pragma GCC visibility push(hidden)

void php_scope_finalize_object(zend_object *object);
/* Call when a slot of `scope` may come to have pending work. The scope is then finalized when it
 * dies, even if it has been, or had no need to be. */
void php_scope_finalize_again(scope_t *scope);
void php_scope_finalize_all(void);
/* Finalizes scopes, the root too, until none has pending work. */
void php_scope_finalize_pending(void);
/* Calls `action` on every scope but the root, oldest first. */
void php_scope_each(void (*action)(scope_t *scope));

#pragma GCC visibility pop

#endif
