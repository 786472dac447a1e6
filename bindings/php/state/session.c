/* Each scope's session. */
#include "session.h"

bool (*php_scope_session_may_wait)(void);
bool (*php_scope_session_sleep)(double seconds);

void php_scope_session_close(void)
{
    scope_finalize(php_scope_current());
}
