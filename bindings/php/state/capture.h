/* Scope\capture(): an output stack that is in force only while certain fibers run. */
#ifndef PHP_SCOPE_STATE_CAPTURE_H
#define PHP_SCOPE_STATE_CAPTURE_H

#include "../scope/runtime.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_capture php_scope_capture;

/* For a layer that gives some code, an owner, output globals of its own. NULL stands for PHP's. */
typedef struct php_scope_output_hook {
    void *(*current_owner)(void);
    /* Where the globals of `owner` are now. */
    zend_output_globals *(*globals_of)(void *owner);
    /* At a switch, while no capture is in force, and before the scope changes. */
    void (*switching)(zend_fiber_context *from, zend_fiber_context *to);
} php_scope_output_hook;

extern PHP_SCOPE_PER_THREAD const php_scope_output_hook *php_scope_output_template;
#define php_scope_output PHP_SCOPE_THREAD_COPY(php_scope_output_template)

/* Switches are watched while the calls with 1 outnumber those with -1. */
void php_scope_watch_output(int change);

/* The capture that is in force, with a new reference; or NULL. */
php_scope_capture *php_scope_hold_capture(void);
/* Accepts NULL. */
void php_scope_release_capture(php_scope_capture *capture);
/* The same for `capture`, which may have ended or be NULL: itself, or one further out. */
php_scope_capture *php_scope_hold_open_capture(php_scope_capture *capture);
/* For `switching`: where the stack of an open capture is. */
zend_output_globals *php_scope_stack_of_capture(php_scope_capture *capture);

#pragma GCC visibility pop

#endif
