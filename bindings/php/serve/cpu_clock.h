/* Charges the thread's CPU time to requests, by sampling, so that a switch does nothing for it. */
#ifndef PHP_SCOPE_SERVE_CPU_CLOCK_H
#define PHP_SCOPE_SERVE_CPU_CLOCK_H

#include "request.h"

#pragma GCC visibility push(hidden)

enum { PHP_SCOPE_TICKS_PER_SECOND = 100 };

/* From now on each tick is added to the current request's `cpu_time`. If that is past its limit, or
 * the request is cancelled, the engine is interrupted. It warns if the system refuses. */
void php_scope_start_cpu_clock(void);
void php_scope_stop_cpu_clock(void);

#pragma GCC visibility pop

#endif
