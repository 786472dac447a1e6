/* When a scope's state gets to do its last work. */
#include "binding.h"

void php_scope_finalize_object(zend_object *object)
{
    if (object != php_scope_root_object) {
        scope_finalize(php_scope_of(object));
    }
}

static void finalize_despite_errors(scope_t *scope)
{
    zend_try
    {
        scope_finalize(scope);
    }
    zend_end_try();
    php_scope_recover();
}

void php_scope_finalize_all(void)
{
    for (scope_t *scope = scope_next(php_scope_root()); scope;) {
        /* A finalizer may drop the last reference to this scope or to the next. */
        php_scope_hold(scope);
        finalize_despite_errors(scope);
        scope_t *done = scope;
        scope = scope_next(scope);
        GC_DELREF(php_scope_owner(done));
    }
}
