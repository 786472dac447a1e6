/* The boundary: one hook that every way out of a scope passes. The ways are the end of a call, of
 * a generator's step, of a fiber, and of a run of another extension's member. A layer above sets
 * it, to stop there what must not travel on. */
#ifndef PHP_SCOPE_SCOPE_BOUNDARY_H
#define PHP_SCOPE_SCOPE_BOUNDARY_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_boundary_hook {
    /* Back in the outer scope, while `php_scope_boundary_is_armed`. It may throw, or take away the
     * pending exception. */
    void (*crossed)(void);
    /* After a switch of fibers, in the scope of `to`, while `php_scope_boundary_is_armed`. */
    void (*switched)(zend_fiber_context *from, zend_fiber_context *to);
    /* Calls the body of a call or a step, in its scope. It may catch the jump of a fatal error. */
    void (*guard)(void (*body)(void *argument), void *argument);
    /* Whether to pass the end of a fiber context that is being initialized to `context_ended`. */
    bool (*watches_context)(zend_fiber_context *context);
    /* On the stack of a context whose body has returned, before `transfer` takes its outcome out.
     */
    void (*context_ended)(zend_fiber_transfer *transfer);
    /* Back in the root scope, after a fatal error that nothing caught. */
    void (*recovered)(void);
} php_scope_boundary_hook;

/* NULL until a layer needs it. */
extern PHP_SCOPE_PER_THREAD const php_scope_boundary_hook *php_scope_boundary_template;
#define php_scope_boundary PHP_SCOPE_THREAD_COPY(php_scope_boundary_template)
/* The hook's owner sets and clears it, so that a crossing costs one test. */
extern PHP_SCOPE_PER_THREAD bool php_scope_boundary_is_armed_template;
#define php_scope_boundary_is_armed PHP_SCOPE_THREAD_COPY(php_scope_boundary_is_armed_template)

void php_scope_cross_armed_boundary(zval *result);
void php_scope_boundary_recovered(void);

/* `result`, unless it is NULL, becomes null if the hook stopped the exception that left it unset.
 */
static zend_always_inline void php_scope_cross_boundary(zval *result)
{
    if (UNEXPECTED(php_scope_boundary_is_armed)) {
        php_scope_cross_armed_boundary(result);
    }
}

#pragma GCC visibility pop

#endif
