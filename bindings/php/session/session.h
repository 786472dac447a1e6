/* What the rest of the extension needs of sessions. All of it is safe when sessions are off. */
#ifndef PHP_SCOPE_SESSION_H
#define PHP_SCOPE_SESSION_H

#include "../scope/runtime.h"

#pragma GCC visibility push(hidden)

/* Writes and closes the current scope's session, if it has one. The save handler may suspend. */
void php_scope_session_close(void);
/* A layer above may set it, to stand round that work. It may also leave it for later. */
extern void (*php_scope_session_closing_hook)(void (*body)(void *argument), void *argument);
/* Whether the running code works for a save handler that the root scope has set. */
bool php_scope_session_is_in_root_handler(void);
/* Starts the current scope's session if session.auto_start is on. */
void php_scope_session_auto_start(void);
/* Gives the current scope the save handler that `from`, which is not current, has set, if any. */
void php_scope_session_take_handler_of(scope_t *from);

/* What the session of `scope` would write, or NULL. */
zval *php_scope_session_data_of(scope_t *scope);

/* Where one symbol table last pointed to $_SESSION. Zeroes are valid. */
typedef struct php_scope_session_link {
    const zval *entry;
    const Bucket *data; /* the table's storage at that time; NULL if it does not point there */
} php_scope_session_link;

/* Call before and after replacing the symbol table, so that $_SESSION goes along. */
void php_scope_session_leave_table(php_scope_session_link *out);
void php_scope_session_enter_table(const php_scope_session_link *in);
/* True proves that there is no $_SESSION. */
bool php_scope_session_variable_is_unset(void);

#pragma GCC visibility pop

#endif
