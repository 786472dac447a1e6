/* Fibers, and other extensions' fiber contexts, as members. */
#ifndef PHP_SCOPE_SCOPE_FIBER_H
#define PHP_SCOPE_SCOPE_FIBER_H

#include "../engine/switch_hooks.h"
#include "call.h"
#include "member.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_fiber {
    php_scope_call *calls; /* innermost first */
    void *entries;         /* for the owner of the boundary */
    scope_member_t member;
    zend_fiber fiber;
} php_scope_fiber;

static zend_always_inline php_scope_fiber *php_scope_fiber_of(const zend_fiber *fiber)
{
    return (php_scope_fiber *)((char *)fiber - offsetof(php_scope_fiber, fiber));
}

/* False under scope.fiber_capture=start. */
extern bool php_scope_fibers_join_at_construction;
/* Of the last fiber that gc_create_destructor_fiber() made, which may be gone; otherwise 0. */
extern PHP_SCOPE_PER_THREAD uint32_t php_scope_collector_handle_template;
#define php_scope_collector_handle PHP_SCOPE_THREAD_COPY(php_scope_collector_handle_template)

/* A feature that starts earlier may clear it, to observe in this one's place and call these. */
extern bool php_scope_observes_contexts;
void php_scope_on_context_init(zend_fiber_context *context);
void php_scope_on_context_switch(zend_fiber_context *from, zend_fiber_context *to);
void php_scope_on_context_destroy(zend_fiber_context *context);
/* A switch, without the hooks that may throw into `to`. */
void php_scope_transfer_context(zend_fiber_context *from, zend_fiber_context *to);
void **php_scope_member_of_context(zend_fiber_context *context);

/* The scope in which a context that is not running will continue. */
scope_t *php_scope_suspended_scope(const zend_fiber_context *context);
/* For a swap callback: whether the scope changes because the fiber does. */
bool php_scope_is_switching_fibers(void);

#pragma GCC visibility pop

#endif
