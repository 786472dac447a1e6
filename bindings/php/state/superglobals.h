/* What the layers above need of the superglobals. */
#ifndef PHP_SCOPE_STATE_SUPERGLOBALS_H
#define PHP_SCOPE_STATE_SUPERGLOBALS_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

enum { PHP_SCOPE_SUPERGLOBAL_COUNT = 6 };

/* $_REQUEST, if the others are known to hold the arrays of PG(http_globals); otherwise NULL. */
zval *php_scope_merged_input_if_rest_is_unchanged(void);

/* ---- For a layer that replaces the symbol table: the superglobals must go along. ---- */

/* Where they were last found in one symbol table. Zeroes are valid. */
typedef struct php_scope_superglobal_places {
    Bucket *buckets[PHP_SCOPE_SUPERGLOBAL_COUNT];
    const Bucket *data; /* NULL unless all were found */
    uint32_t last_index;
} php_scope_superglobal_places;

/* Moves them from `left`, which was the symbol table, to the new one, and leaves null. `out` gets
 * their places in `left`; `in` has those in the new one, and must be zeroed if that has changed
 * since it was left. */
void php_scope_carry_superglobals(HashTable *left, php_scope_superglobal_places *out,
                                  const php_scope_superglobal_places *in);

#pragma GCC visibility pop

#endif
