/* The engine tells nobody when an object is made. So a class whose objects matter gets a creator of
 * ours. Other classes pay nothing. */
#ifndef PHP_SCOPE_ENGINE_CREATION_H
#define PHP_SCOPE_ENGINE_CREATION_H

#include "feature.h"

#pragma GCC visibility push(hidden)

typedef enum php_scope_creation_listener {
    PHP_SCOPE_FOR_MAKERS,
    PHP_SCOPE_FOR_MADE_IN,
    PHP_SCOPE_CREATION_LISTENER_COUNT,
} php_scope_creation_listener;

/* Set in MINIT. Each gets every new object of a watched class, before its constructor runs. */
extern void (*php_scope_on_creation[PHP_SCOPE_CREATION_LISTENER_COUNT])(zend_object *object);

/* Classes that are linked to it later are watched too. False if it can have no objects, or has
 * another extension's creator. */
bool php_scope_watch_creation(zend_class_entry *class);
bool php_scope_is_creation_watched(const zend_class_entry *class);

/* Call before storing the address of a function of ours in a class that opcache may hold. */
void php_scope_make_class_writable(zend_class_entry *class);

#pragma GCC visibility pop

#endif
