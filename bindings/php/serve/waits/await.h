/* How a hook waits: by suspending where it may, and otherwise by blocking within a limit. */
#ifndef PHP_SCOPE_SERVE_WAITS_AWAIT_H
#define PHP_SCOPE_SERVE_WAITS_AWAIT_H

#include "call_guard.h"

#pragma GCC visibility push(hidden)

/* There is nothing to add to the real call, which the hook should make. */
enum { PHP_SCOPE_UNATTENDED = -2 };

/* The requests that have begun and not ended. An instance's boot is none. */
extern PHP_SCOPE_PER_THREAD uint32_t php_scope_live_requests_template;
#define php_scope_live_requests PHP_SCOPE_THREAD_COPY(php_scope_live_requests_template)

int php_scope_await_unready(php_scope_call_guard *guard, struct pollfd *fds, nfds_t count,
                            php_scope_time timeout);

/* As poll(), or PHP_SCOPE_UNATTENDED. `guard` is the direct one, or NULL. For a call that is
 * aborted the sockets are severed, which every driver understands; where that is not possible or
 * not needed, it fails with ECANCELED. */
static zend_always_inline int php_scope_await(php_scope_call_guard *guard, struct pollfd *fds,
                                              nfds_t count, php_scope_time timeout)
{
    int ready = count && !(guard && guard->is_aborted) ? poll(fds, count, 0) : 0;
    return ready ? ready : php_scope_await_unready(guard, fds, count, timeout);
}

/* Whether php_scope_await_event() would do more than block. */
bool php_scope_would_attend(php_scope_call_guard *guard);
/* Until a descriptor of our own is readable. False if the call is aborted. */
bool php_scope_await_event(php_scope_call_guard *guard, int number);

#pragma GCC visibility pop

#endif
