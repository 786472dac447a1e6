/* The arrays and objects that a value leads to, found without running any PHP code. */
#ifndef PHP_SCOPE_ENGINE_REACHABLE_H
#define PHP_SCOPE_ENGINE_REACHABLE_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Calls `visit` once for each, nearest first. An object leads to its properties, to its class's
 * statics, and to what it holds if it is a closure or one of SPL's containers. `start` also leads
 * to the static variables of its methods. */
void php_scope_visit_reachable(zval *start, void (*visit)(zval *value));
/* The same, and then for what any static or global leads to, until it has looked at `most` values.
 */
void php_scope_visit_nearest(zval *start, void (*visit)(zval *value), size_t most);

#pragma GCC visibility pop

#endif
