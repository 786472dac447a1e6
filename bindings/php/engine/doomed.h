/* What would be destructed if some values were released. */
#ifndef PHP_SCOPE_ENGINE_DOOMED_H
#define PHP_SCOPE_ENGINE_DOOMED_H

#include "compat.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_doomed {
    HashTable *objects; /* those with a destructor, for the caller to release; or NULL */
    int survivor_count; /* values that something else refers to, perhaps only a cycle */
} php_scope_doomed;

/* Does not look behind an object that has last work to do, since that may hand on what it has. */
php_scope_doomed php_scope_rehearse_release(zval *const *values, size_t count);

#pragma GCC visibility pop

#endif
