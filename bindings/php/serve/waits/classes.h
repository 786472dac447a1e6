/* The classes of connections and statements, and the ways to them that are no function calls. */
#ifndef PHP_SCOPE_SERVE_WAITS_CLASSES_H
#define PHP_SCOPE_SERVE_WAITS_CLASSES_H

#include "calls.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_known_class {
    const char *name;        /* in lower case; NULL ends a kind's list */
    bool is_primary;         /* it has a connection of its own */
    bool is_owned_when_made; /* it may connect at any time, so it is its maker's */
    bool reads_connection;   /* for its properties or offsets */
    bool talks_when_freed;
    /* For a statement that talks when it is freed. Moves that part of it to `remains`, which is all
     * zeroes, and then calls `free` on the rest. */
    void (*free_but)(zend_object *object, zend_object *remains, zend_object_free_obj_t free);
    void (*free_remains)(zend_object *remains, zend_object *owner);
    /* Whether it would wait for an answer, so that the connection's next call had better do it. */
    bool (*waits_when_freed)(zend_object *object);
    /* Changes its handlers further. */
    void (*adapt)(zend_object_handlers *handlers);

    /* Filled in by classes.c. */
    zend_class_entry *ce; /* NULL if this PHP lacks it */
    const php_scope_rule *rule;
    zend_object *(*create)(zend_class_entry *ce);
    zend_object_iterator *(*get_iterator)(zend_class_entry *ce, zval *object, int by_reference);
    zend_object_handlers engine;
    const zend_object_iterator_funcs *engine_iterator;
    zend_object_iterator_funcs iterator;
    struct php_scope_known_class *next;
} php_scope_known_class;

/* Finds the classes of the rule's kind. The rule is for properties and iteration, and its `uses`
 * finds the object in the guard. */
void php_scope_learn_classes(const php_scope_rule *rule);
/* Once for the process, when it first needs guards. */
void php_scope_adapt_classes(void);
void php_scope_forget_classes(void);

/* NULL unless `value` is an object of one of the kind's classes. */
const php_scope_known_class *php_scope_class_of(const php_scope_kind *kind, const zval *value);
/* A `uses`: $this and the first two arguments, as far as they are of the rule's kind. */
bool php_scope_uses_arguments(php_scope_call_guard *guard);
/* A `uses`: the guard's `object`. */
bool php_scope_uses_own_object(php_scope_call_guard *guard);
/* An `after`, for a call that opens a connection in $this, its first argument or its result. */
void php_scope_after_opening(php_scope_call_guard *guard, zval *result);

static zend_always_inline const zend_class_entry *php_scope_base_of(const zend_class_entry *ce)
{
    while (ce->parent) {
        ce = ce->parent;
    }
    return ce;
}

/* What an extension keeps in front of the engine's object. */
static zend_always_inline void *php_scope_front_of(zend_object *object)
{
    return (char *)object - object->handlers->offset;
}

#pragma GCC visibility pop

#endif
