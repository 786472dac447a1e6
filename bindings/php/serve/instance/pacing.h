/* When the collector runs, while there are instances. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_PACING_H
#define PHP_SCOPE_SERVE_INSTANCE_PACING_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Call between requests. It collects if the heap has grown enough for that to pay. */
void php_scope_collect_if_due(void);
/* Whether an instance that is being closed should be collected now, and not with later ones. */
bool php_scope_should_collect_closed(void);
void php_scope_collect_now(void);

#pragma GCC visibility pop

#endif
