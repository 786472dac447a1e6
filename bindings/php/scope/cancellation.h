/* Whether a scope is cancelled, and the exception that says so. */
#ifndef PHP_SCOPE_SCOPE_CANCELLATION_H
#define PHP_SCOPE_SCOPE_CANCELLATION_H

#include "member.h"

#pragma GCC visibility push(hidden)

extern zend_class_entry *php_scope_cancelled_ce;

bool php_scope_register_cancellation(void);
bool php_scope_is_cancelled(scope_t *scope);
/* `reason` is a Throwable or null. False if it was cancelled before, or an Error was thrown. */
bool php_scope_mark_cancelled(scope_t *scope, zval *reason);
/* A new Cancelled for a member of `scope`, whose trace starts at `frame`. */
zend_object *php_scope_new_cancelled(scope_t *scope, zend_execute_data *frame);

static zend_always_inline bool php_scope_is_throwing_cancelled(void)
{
    return EG(exception) && EG(exception)->ce == php_scope_cancelled_ce;
}

/* ---- cancel_generator.c ---- */

/* How many generators were cancelled while they ran, and have yet to be told. */
extern PHP_SCOPE_PER_THREAD uint32_t php_scope_running_generators_to_tell_template;
#define php_scope_running_generators_to_tell                                                       \
    PHP_SCOPE_THREAD_COPY(php_scope_running_generators_to_tell_template)

void php_scope_cancel_generator(zend_generator *generator);
/* Whether it is due a Cancelled, which the caller then throws. */
bool php_scope_take_generator_cancellation(zend_generator *generator);
/* The engine's `values` of a generator, which a cancellation may have set aside. */
zval *php_scope_generator_values(zend_generator *generator);

#pragma GCC visibility pop

#endif
