/* The event loop that watches the poller, and is told when it has to. */
#ifndef PHP_SCOPE_SERVE_WAITS_LOOP_H
#define PHP_SCOPE_SERVE_WAITS_LOOP_H

#include "poller.h"

#pragma GCC visibility push(hidden)

extern PHP_SCOPE_PER_THREAD struct php_scope_loop_state {
    zend_object *watch; /* NULL while there is no loop */
    php_stream *stream;
    size_t waiting_calls;
    size_t watched_sockets;
    bool is_watching;
    bool shares_poller; /* with the parent process */
    bool is_parents;    /* the calls that wait, or the running request, were forked with it */
} php_scope_loop_template;
#define php_scope_loop PHP_SCOPE_THREAD_COPY(php_scope_loop_template)

/* Returns the stream that the loop watches, or NULL after throwing. */
php_stream *php_scope_attach_loop(zend_object *watch);
/* As the script ends, once nothing sleeps. */
void php_scope_detach_loop(void);
/* Lets those go on that can. */
void php_scope_resume_ready(void);
/* From now on, a forked child leaves its parent's poller and connections alone. */
void php_scope_watch_forks(void);

/* `argument` and `result` may be NULL. */
void php_scope_call_closure(zend_object *closure, zval *argument, zval *result);
/* Starts or stops the watching. It may throw. */
void php_scope_toggle_watching(void);

static zend_always_inline void php_scope_set_watching(bool is_watching)
{
    if (php_scope_loop.is_watching != is_watching) {
        php_scope_toggle_watching();
    }
}

static zend_always_inline bool php_scope_is_poller_idle(void)
{
    return !php_scope_loop.waiting_calls && !php_scope_loop.watched_sockets;
}

static zend_always_inline bool php_scope_has_own_poller(void)
{
    if (UNEXPECTED(php_scope_loop.shares_poller) && !php_scope_loop.is_parents) {
        php_scope_loop.shares_poller = !php_scope_renew_poller();
    }
    return !php_scope_loop.shares_poller;
}

#pragma GCC visibility pop

#endif
