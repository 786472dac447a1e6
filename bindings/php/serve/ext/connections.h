/* Persistent connections, as far as lending them goes. */
#ifndef PHP_SCOPE_SERVE_EXT_CONNECTIONS_H
#define PHP_SCOPE_SERVE_EXT_CONNECTIONS_H

#include "../request_state.h"

#pragma GCC visibility push(hidden)

/* Each hook is optional, and gets the `ptr` of an entry in EG(persistent_list). */
typedef struct php_scope_connection_kind {
    const char *type;
    /* `clue` starts as 0, and is the hook's own, to find the referrer again. */
    bool (*is_referenced)(void *connection, zend_long *clue);
    bool (*is_in_transaction)(void *connection);
    /* Readies one that nothing refers to for its next user. False if it is dead. */
    bool (*reset)(void *connection);
    /* Whether every function that opens one calls php_scope_lend_connection() first. Of the other
     * kinds each request gets one as it starts, whether or not it will connect. */
    bool is_lent_on_demand;
    /* Its extension removes the entry with the list's destructor switched off. */
    bool leaves_unseen;
} php_scope_connection_kind;

/* NULL for an entry that all requests must see. */
const php_scope_connection_kind *php_scope_kind_of(zend_resource *entry, const zend_string *name);
/* Lends the current request an idle connection, unless it has one of that name. */
void php_scope_lend_connection(zend_string *name);
/* The same for every name, where the caller cannot know which will be asked for. */
void php_scope_lend_all_connections(void);

/* ---- referrers.c ---- */

/* Until the object is freed, or this is called for it again. `connection` may be NULL. */
void php_scope_note_referrer(zend_object *object, void *connection);
/* An `is_referenced`. */
bool php_scope_has_referrer(void *connection, zend_long *clue);
void php_scope_forget_referrers(void);

#pragma GCC visibility pop

#endif
