/* Ending what an instance holds. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_DESTRUCTION_H
#define PHP_SCOPE_SERVE_INSTANCE_DESTRUCTION_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Destructs the objects that only the live record holds, and then empties it. */
void php_scope_destruct_live_record(void);

#pragma GCC visibility pop

#endif
