/* Members of any kind: fibers, generators and other extensions' coroutines. */
#ifndef PHP_SCOPE_SCOPE_MEMBER_H
#define PHP_SCOPE_SCOPE_MEMBER_H

#include "../engine/objects.h"
#include "scope_object.h"

#pragma GCC visibility push(hidden)

/* A member is followed in memory by its object, or by a header that says it has none. */
static zend_always_inline scope_member_t *php_scope_member_of(const zend_object *object)
{
    return (scope_member_t *)object - 1;
}

/* The Fiber or Generator. NULL for another extension's member, and for one that is being freed. */
static zend_always_inline zend_object *php_scope_object_of_member(scope_member_t *member)
{
    zend_refcounted *header = (zend_refcounted *)(member + 1);
    return GC_TYPE(header) == IS_OBJECT && !(GC_FLAGS(header) & IS_OBJ_FREE_CALLED)
               ? (zend_object *)header
               : NULL;
}

static zend_always_inline void php_scope_join(scope_member_t *member, scope_t *scope)
{
    php_scope_hold(scope);
    scope_member_join(member, scope);
}

/* Only shutdown frees a running fiber, after a jump out of it. */
ZEND_COLD void php_scope_leave_while_running(scope_member_t *member);

static zend_always_inline void php_scope_leave(scope_member_t *member)
{
    scope_t *scope = scope_member_scope(member);
    if (UNEXPECTED(scope_member_leave(member) != SCOPE_OK)) {
        php_scope_leave_while_running(member);
    }
    php_scope_release(scope);
}

typedef struct php_scope_foreign_member {
    scope_member_t member;
    zend_refcounted no_object;
    zend_fiber_coroutine body; /* for fiber.c, if it is a fiber context */
} php_scope_foreign_member;

/* A php_scope_foreign_member. */
scope_member_t *php_scope_member_new(scope_t *scope);
scope_status_t php_scope_member_free(scope_member_t *member);
void php_scope_member_report(const scope_member_t *member, zend_get_gc_buffer *buffer);

#pragma GCC visibility pop

#endif
