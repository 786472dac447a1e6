/* The poller: one descriptor that is readable when any sleeper can go on. It knows no fibers. */
#ifndef PHP_SCOPE_SERVE_WAITS_POLLER_H
#define PHP_SCOPE_SERVE_WAITS_POLLER_H

#include "descriptors.h"

#include <poll.h>

#pragma GCC visibility push(hidden)

/* Times are nanoseconds of CLOCK_MONOTONIC. */
typedef uint64_t php_scope_time;
#define PHP_SCOPE_NEVER UINT64_MAX
#define PHP_SCOPE_MILLISECOND UINT64_C(1000000)
#define PHP_SCOPE_SECOND UINT64_C(1000000000)

typedef struct php_scope_fd_watch {
    php_scope_link in_descriptor;
    struct php_scope_sleeper *sleeper;
} php_scope_fd_watch;

/* It starts as zeroes. */
typedef struct php_scope_sleeper {
    void (*go_on)(struct php_scope_sleeper *sleeper); /* for whoever takes it when it is ready */
    bool is_urgent; /* it is taken before the others. This must not change while it sleeps */
    php_scope_link in_ready;
    php_scope_time deadline;
    php_scope_link in_unsorted;
    size_t timer; /* its place in the heap, from 1 */
    php_scope_fd_watch *watches;
    nfds_t watch_count;
    php_scope_fd_watch only_watch;
    bool has_lost_descriptor; /* in its last sleep, so that number may be another's by now */
} php_scope_sleeper;

php_scope_time php_scope_clock(void);
php_scope_time php_scope_time_after(php_scope_time span);
/* PHP_SCOPE_NEVER if it is too long to count. */
php_scope_time php_scope_time_span(time_t seconds, long nanoseconds);
struct timespec php_scope_timespec(php_scope_time time);

/* Returns the descriptor, or -1 with errno set. The caller closes it, after the poller. */
int php_scope_open_poller(void);
/* A forked child shares the kernel's objects with its parent. It must leave them at once, and may
 * get its own if it has no sleepers. */
void php_scope_leave_parents_poller(void);
bool php_scope_renew_poller(void);
void php_scope_close_poller(void);

/* False if the kernel refuses. Either way php_scope_end_sleep() must follow. */
bool php_scope_begin_sleep(php_scope_sleeper *sleeper, const struct pollfd *fds, nfds_t count,
                           php_scope_time deadline);
void php_scope_end_sleep(php_scope_sleeper *sleeper);
/* Makes it ready. A sleeper may be woken for nothing, and must look for itself. */
void php_scope_wake(php_scope_sleeper *sleeper);
/* For one that is being closed: wakes all that wait for it. */
void php_scope_lose_descriptor(php_scope_descriptor *descriptor);
/* Makes the poller's descriptor readable. */
void php_scope_signal_poller(void);

/* Returns how many are ready, once those whose time or descriptor has come have joined them. */
size_t php_scope_collect_ready(void);
/* The one that has been ready for longest, among the urgent if there are any; or NULL. */
php_scope_sleeper *php_scope_take_ready(void);
bool php_scope_has_ready(void);
bool php_scope_has_urgent(void);

#pragma GCC visibility pop

#endif
