/* What the running script has asked to be called at each switch of fibers. */
#ifndef PHP_SCOPE_ENGINE_SWITCH_HOOKS_H
#define PHP_SCOPE_ENGINE_SWITCH_HOOKS_H

#include "compat.h"

#pragma GCC visibility push(hidden)

typedef void (*php_scope_switch_hook)(zend_fiber_context *from, zend_fiber_context *to);
enum { PHP_SCOPE_MOST_OBSERVERS = 4 };

typedef struct php_scope_switch_hook_list {
    bool has_any;                   /* set it with any of these, or with the boundary */
    php_scope_switch_hook leaving;  /* in the scope of `from`, while a fiber has its own output */
    php_scope_switch_hook arriving; /* in the scope of `to`, once a scope is cancelled */
    php_scope_switch_hook observers[PHP_SCOPE_MOST_OBSERVERS + 1]; /* up to a NULL */
} php_scope_switch_hook_list;

extern PHP_SCOPE_PER_THREAD php_scope_switch_hook_list php_scope_switch_hooks_template;
#define php_scope_switch_hooks PHP_SCOPE_THREAD_COPY(php_scope_switch_hooks_template)

/* zend_observer_fiber_switch_register(), for the running script alone: the engine's list cannot
 * grow once there are threads. It is told of Swoole's switches as it is of PHP's: while `from` is
 * current, and last with `from` dead. */
void php_scope_observe_switches(php_scope_switch_hook observer);

static zend_always_inline void php_scope_tell_observers(const php_scope_switch_hook_list *hooks,
                                                        zend_fiber_context *from,
                                                        zend_fiber_context *to)
{
    for (const php_scope_switch_hook *next = hooks->observers; *next; next++) {
        (*next)(from, to);
    }
}

#pragma GCC visibility pop

#endif
