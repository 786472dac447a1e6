/* Copying a value so that it shares no reference with the original. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_COPY_H
#define PHP_SCOPE_SERVE_INSTANCE_COPY_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* What has been copied so far, so that values which shared a reference share its copy. */
typedef struct php_scope_copier {
    HashTable copies;
} php_scope_copier;

void php_scope_init_copier(php_scope_copier *copier);
void php_scope_free_copier(php_scope_copier *copier);

static zend_always_inline bool php_scope_may_hold_references(const zval *value)
{
    return Z_ISREF_P(value) || (Z_TYPE_P(value) == IS_ARRAY && Z_REFCOUNTED_P(value));
}

/* For a value that may. */
void php_scope_copy_holder(php_scope_copier *copier, zval *to, const zval *from);

/* Objects are not copied. It runs no PHP code, and starts no collection. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static inline void php_scope_copy_apart(php_scope_copier *copier, zval *to, const zval *from)
{
    if (php_scope_may_hold_references(from)) {
        php_scope_copy_holder(copier, to, from);
    } else {
        ZVAL_COPY(to, from);
    }
}

#pragma GCC visibility pop

#endif
