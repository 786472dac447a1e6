/* A Scope object, and the references that keep its scope alive. */
#ifndef PHP_SCOPE_SCOPE_SCOPE_OBJECT_H
#define PHP_SCOPE_SCOPE_SCOPE_OBJECT_H

#include "runtime.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_object {
    scope_t scope; /* unused in the root's object */
    zend_object std;
} php_scope_object;

extern zend_class_entry *php_scope_ce;
extern PHP_SCOPE_PER_THREAD zend_object *php_scope_root_object_template;
#define php_scope_root_object PHP_SCOPE_THREAD_COPY(php_scope_root_object_template)
/* A scope that a collection has left at an arbitrary point. Its values may be half freed, so the
 * collector is not shown them. */
extern PHP_SCOPE_PER_THREAD const scope_t *php_scope_interrupted_template;
#define php_scope_interrupted PHP_SCOPE_THREAD_COPY(php_scope_interrupted_template)

/* A layer above may set it, to be told of each new scope while its creator is current. */
extern PHP_SCOPE_PER_THREAD void (*php_scope_creation_hook_template)(scope_t *scope);
#define php_scope_creation_hook PHP_SCOPE_THREAD_COPY(php_scope_creation_hook_template)

/* `destruct` is for the objects' dtor_obj. */
void php_scope_init_class(zend_class_entry *ce, zend_object_dtor_obj_t destruct);
/* Borrowed. Builds the root's on first use, so that other scripts' object ids do not change. */
zend_object *php_scope_object_of(scope_t *scope);

static zend_always_inline scope_t *php_scope_of(zend_object *object)
{
    return object == php_scope_root_object
               ? php_scope_root()
               : (scope_t *)((char *)object - offsetof(php_scope_object, std));
}

/* The object to count references on: NULL for the root, which needs none, and for no scope. */
static zend_always_inline zend_object *php_scope_owner(scope_t *scope)
{
    return scope && scope != php_scope_root() ? &((php_scope_object *)scope)->std : NULL;
}

static zend_always_inline void php_scope_hold(scope_t *scope)
{
    if (scope != php_scope_root()) {
        GC_ADDREF(&((php_scope_object *)scope)->std);
    }
}

static zend_always_inline void php_scope_release(scope_t *scope)
{
    zend_object *owner = php_scope_owner(scope);
    if (owner) {
        OBJ_RELEASE(owner);
    }
}

#pragma GCC visibility pop

#endif
