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
/* Objects are not copied. It runs no PHP code, and starts no collection. */
void php_scope_copy_apart(php_scope_copier *copier, zval *to, const zval *from);

#pragma GCC visibility pop

#endif
