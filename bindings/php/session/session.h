/* What the rest of the extension needs of sessions. All of it is safe when sessions are off. */
#ifndef PHP_SCOPE_SESSION_H
#define PHP_SCOPE_SESSION_H

#include "../scope/runtime.h"

#pragma GCC visibility push(hidden)

/* Writes and closes the current scope's session, if it has one. The save handler may suspend. */
void php_scope_session_close(void);
/* Starts the current scope's session if session.auto_start is on. */
void php_scope_session_auto_start(void);

#pragma GCC visibility pop

#endif
