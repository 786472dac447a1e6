/* Finding the statics of the program as it grows. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_DISCOVERY_H
#define PHP_SCOPE_SERVE_INSTANCE_DISCOVERY_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Call before the statics move, or are compared. What it finds is the live owner's. */
void php_scope_find_new_statics(void);
void php_scope_forget_discoveries(void);

#pragma GCC visibility pop

#endif
