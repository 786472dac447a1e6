/* What a fiber has set aside while others run, because it left in the middle of a callback. */
#ifndef PHP_SCOPE_SERVE_ASIDE_H
#define PHP_SCOPE_SERVE_ASIDE_H

#include "../engine/feature.h"

#pragma GCC visibility push(hidden)

/* Whether this script has begun a request. */
extern PHP_SCOPE_PER_THREAD bool php_scope_is_serving_template;
#define php_scope_is_serving PHP_SCOPE_THREAD_COPY(php_scope_is_serving_template)

typedef void (*php_scope_put_back)(void *subject, uint64_t value);

/* Has `put_back` called before the running fiber runs again, if it ever does. The last is first. */
void php_scope_set_aside(php_scope_put_back put_back, void *subject, uint64_t value);

/* For a feature's `first_use`: a global, of at most 8 bytes, that C code keeps across a call into
 * PHP code. Each fiber has its own value, and finds the present one while it has none. A switch
 * from anywhere but such a call does not pay for it. */
#define PHP_SCOPE_CALLBACK_GLOBAL(live)                                                            \
    php_scope_add_callback_global((void *)&(live), sizeof(__typeof__(live)), NULL)
/* `idle`, unless it is NULL, points to the value to use in place of the present one. */
void php_scope_add_callback_global(void *live, size_t size, const void *idle);
/* For a cached string that C code reads before such a call and releases after it. Others find NULL,
 * and what they leave there is released. */
void php_scope_add_callback_string(zend_string **live);
void php_scope_set_globals_aside(void);

/* By fiber context. */
extern PHP_SCOPE_PER_THREAD HashTable php_scope_asides_template;
#define php_scope_asides PHP_SCOPE_THREAD_COPY(php_scope_asides_template)
void php_scope_take_back(const zend_fiber_context *context);
/* Drops what the context has set aside. */
void php_scope_leave_aside(const zend_fiber_context *context);

#pragma GCC visibility pop

#endif
