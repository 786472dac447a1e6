/* What Scope\serve() needs of sessions. */
#ifndef PHP_SCOPE_SESSION_H
#define PHP_SCOPE_SESSION_H

#include "../binding.h"

#pragma GCC visibility push(hidden)

/* Writes and closes the current scope's session, if it has one. The save handler may suspend. */
void php_scope_session_close(void);

/* Set both in MINIT, to have scopes wait for a locked session instead of failing. */
/* Whether the current scope is inside a request that can suspend now. */
extern bool (*php_scope_session_may_wait)(void);
/* Lets other requests run. False if that threw, or the request is over. */
extern bool (*php_scope_session_sleep)(double seconds);

#pragma GCC visibility pop

#endif
