/* Making a change of the root's in an instance's value. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_MERGE_H
#define PHP_SCOPE_SERVE_INSTANCE_MERGE_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Whether nothing was assigned in between, given that `before` has been held all the while. */
static zend_always_inline bool php_scope_is_unchanged(const zval *before, const zval *after)
{
    return Z_TYPE_P(before) == Z_TYPE_P(after) &&
           (Z_TYPE_P(before) <= IS_TRUE || Z_LVAL_P(before) == Z_LVAL_P(after));
}

/* Changes `own` as the root's value has changed, except where the instance has changed it itself.
 * None of the three is a reference. An undefined one is unset. */
void php_scope_merge(zval *own, const zval *before, const zval *after);
/* The same for one entry of `own`; `before` and `after` may be NULL. */
void php_scope_merge_entry(HashTable *own, zend_string *key, zend_ulong index, const zval *before,
                           const zval *after);

#pragma GCC visibility pop

#endif
