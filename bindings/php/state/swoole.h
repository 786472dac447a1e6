/* Swoole's coroutines as members. */
#ifndef PHP_SCOPE_STATE_SWOOLE_H
#define PHP_SCOPE_STATE_SWOOLE_H

#include "../scope/member.h"

#pragma GCC visibility push(hidden)

/* One of Swoole's coroutines, or the code outside them. */
typedef struct php_scope_coroutine {
    php_scope_foreign_member foreign;
    struct php_scope_coroutine *previous;
    struct php_scope_coroutine *next;
    zend_vm_stack first_page;
    /* While it is not running: where it goes on, which is a Fiber's context if it waits in one. */
    zend_fiber_context *innermost;
    zend_fiber *active_fiber;

    /* For a layer above, which has it wait in the root scope. */
    scope_frame_t root_frame;
    bool is_in_root_frame;
    const void *request; /* the one that it waits in */
    long id;             /* Swoole's */
    int error_level;
    scope_t *cancellable; /* the scope whose callback it runs, until it is told of a cancellation */
} php_scope_coroutine;

/* For the hooks of a switch: whether it is Swoole's. */
extern PHP_SCOPE_PER_THREAD bool php_scope_is_switching_coroutines_template;
#define php_scope_is_switching_coroutines                                                          \
    PHP_SCOPE_THREAD_COPY(php_scope_is_switching_coroutines_template)
/* A layer above may set it. It is called in a coroutine's creator, as that starts. */
extern PHP_SCOPE_PER_THREAD void (*php_scope_coroutine_hook_template)(void);
#define php_scope_coroutine_hook PHP_SCOPE_THREAD_COPY(php_scope_coroutine_hook_template)

/* Only where Swoole is loaded. */
php_scope_coroutine *php_scope_running_coroutine(void);
/* Whether the running code is in a coroutine of Swoole's, directly or in a Fiber. */
bool php_scope_is_in_coroutine(void);

#pragma GCC visibility pop

#endif
