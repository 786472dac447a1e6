/* Persistent connections, as far as lending them goes. */
#ifndef PHP_SCOPE_CONNECTIONS_H
#define PHP_SCOPE_CONNECTIONS_H

#include "hidden.h"

#pragma GCC visibility push(hidden)

/* Each hook is optional, and gets the `ptr` of an entry in EG(persistent_list). */
typedef struct php_scope_connection_kind {
    const char *type;
    bool (*is_referenced)(void *connection);
    bool (*is_in_transaction)(void *connection);
    /* Readies one that nothing refers to for its next user. */
    void (*reset)(void *connection);
    /* Whether every function that opens one calls php_scope_lend_on_demand() first. Of the other
     * kinds each request gets one as it starts, whether or not it will connect. */
    bool is_lent_on_demand;
} php_scope_connection_kind;

/* NULL for an entry that all requests must see. */
const php_scope_connection_kind *php_scope_kind_of(zend_resource *entry, const zend_string *name);
bool php_scope_find_libpq(void);
void php_scope_lend_on_demand(void);

#pragma GCC visibility pop

#endif
