/* Which request is loading each class and file, and waiting for it. */
#ifndef PHP_SCOPE_SERVE_TURNS_H
#define PHP_SCOPE_SERVE_TURNS_H

#include "../scope/waiter.h"
#include "request.h"

#pragma GCC visibility push(hidden)

/* A turn is named by a class in lower case, or by a path. False if it is taken already. */
bool php_scope_take_turn(zend_string *name);
/* Whether the current request, or the running fiber, has taken it. */
bool php_scope_has_turn(zend_string *name);
void php_scope_end_turn(zend_string *name);
/* For a fiber whose frames are gone, in any request, or only in `request` if that is given. */
void php_scope_end_turns_of(const zend_fiber_context *context, const php_scope_request *request);
bool php_scope_is_any_turn_taken(void);

typedef enum php_scope_turn {
    PHP_SCOPE_TURN_IS_FREE,
    PHP_SCOPE_TURN_CAME,
    /* Its holder is this request, or waits for it: PHP's own answer to recursion applies. */
    PHP_SCOPE_TURN_IS_CIRCULAR,
    PHP_SCOPE_TURN_FAILED, /* an exception is pending */
} php_scope_turn;

/* `can_do_without` makes this the one to give up, if requests wait for each other in a circle. */
php_scope_turn php_scope_wait_for_turn(zend_string *name, bool can_do_without);

/* Waits, for a bounded time, until `is_over` says that another request has let go of something.
 * Otherwise it throws, with `what` and `name` in the message, and returns false. */
bool php_scope_wait_for_request(bool (*is_over)(php_scope_wait *wait), void *subject,
                                const char *what, const char *name);

#pragma GCC visibility pop

#endif
