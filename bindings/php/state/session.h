/* What the rest of the extension needs of sessions. All of it is safe when sessions are off. */
#ifndef PHP_SCOPE_SESSION_H
#define PHP_SCOPE_SESSION_H

#include "../binding.h"

#pragma GCC visibility push(hidden)

/* Writes and closes the current scope's session, if it has one. The save handler may suspend. */
void php_scope_session_close(void);
/* Starts the current scope's session if session.auto_start is on. */
void php_scope_session_auto_start(void);
/* Whether finalizing `scope` may still have a session to write. */
bool php_scope_session_is_pending(scope_t *scope);

/* Set both in MINIT, to have scopes wait for a locked session instead of failing. */
/* Whether the current scope is inside a request that can suspend now. */
extern bool (*php_scope_session_may_wait)(void);
/* Lets other requests run. False if that threw, or the request is over. */
extern bool (*php_scope_session_sleep)(double seconds);

#pragma GCC visibility pop

#endif
