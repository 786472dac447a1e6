#include "waiter.h"

static const double longest_pause = 0.05;

const php_scope_waiter_hook *php_scope_waiter;

double php_scope_seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double php_scope_now(void)
{
    return php_scope_seconds_on(CLOCK_MONOTONIC);
}

php_scope_wait_result php_scope_wait_for(php_scope_wait *wait)
{
    while (!wait->is_over(wait)) {
        if (wait->limit >= 0 && wait->waited >= wait->limit) {
            return PHP_SCOPE_WAIT_TIMED_OUT;
        }
        double pause = wait->pause > 0 ? wait->pause : MAX(wait->waited, PHP_SCOPE_SHORTEST_PAUSE);
        pause = MIN(pause, longest_pause);
        double start = php_scope_now();
        if (!php_scope_waiter || !php_scope_waiter->sleep(pause, wait->is_essential)) {
            return PHP_SCOPE_WAIT_STOPPED;
        }
        /* A sleep may return at once, or long after its time. */
        double slept = php_scope_now() - start;
        wait->waited += MAX(pause, slept);
    }
    return PHP_SCOPE_WAIT_OVER;
}
