/* The waiter: how code waits for something that another operation holds. A layer above sets it. */
#ifndef PHP_SCOPE_SCOPE_WAITER_H
#define PHP_SCOPE_SCOPE_WAITER_H

#include "../engine/compat.h"

#include <time.h>

#pragma GCC visibility push(hidden)

#define PHP_SCOPE_SHORTEST_PAUSE 0.001

typedef struct php_scope_waiter_hook {
    /* Whether the running code may let others run now. */
    bool (*may_wait)(void);
    /* Lets them. False if it could not, or the operation was stopped meanwhile. */
    bool (*sleep)(double seconds, bool is_essential);
} php_scope_waiter_hook;

/* Set in MINIT. */
extern const php_scope_waiter_hook *php_scope_waiter;

typedef struct php_scope_wait php_scope_wait;
struct php_scope_wait {
    /* Asked first, and after each sleep. It may change the fields below. */
    bool (*is_over)(php_scope_wait *wait);
    void *subject;
    double limit;  /* in seconds; negative for none */
    double waited; /* so far */
    double pause;  /* the next sleep; 0 for one that grows with `waited` */
    /* The code cannot go on without what it waits for: if the sleep fails, stop the operation. */
    bool is_essential;
};

typedef enum php_scope_wait_result {
    PHP_SCOPE_WAIT_OVER,
    PHP_SCOPE_WAIT_TIMED_OUT,
    PHP_SCOPE_WAIT_STOPPED, /* an exception may be pending */
} php_scope_wait_result;

static zend_always_inline bool php_scope_may_wait(void)
{
    return php_scope_waiter && php_scope_waiter->may_wait();
}

php_scope_wait_result php_scope_wait_for(php_scope_wait *wait);
double php_scope_seconds_on(clockid_t clock);
/* Seconds on a clock that only goes forward. */
double php_scope_now(void);

#pragma GCC visibility pop

#endif
