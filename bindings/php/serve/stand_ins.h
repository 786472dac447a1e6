/* The engine tells nobody when an object is made or destructed. So once a script serves, a class
 * with a destructor gets three stand-ins: for creating, cloning and destructing. Other classes, and
 * other scripts, pay nothing. */
#ifndef PHP_SCOPE_SERVE_STAND_INS_H
#define PHP_SCOPE_SERVE_STAND_INS_H

#include "makers.h"

#pragma GCC visibility push(hidden)

/* Whether the makers of its objects are of use. With instances, they are for __get() too. */
bool php_scope_needs_stand_ins(const zend_class_entry *class);
/* The classes that are linked to it later inherit them. */
void php_scope_give_stand_ins(zend_class_entry *class);
/* For an object that no stand-in has made: notes its maker, if its class has stand-ins. */
void php_scope_adopt_object(zend_object *object);

/* Set in MINIT. It gets each object that is destructed, and must see to it that
 * php_scope_call_destructor() is called, unless it returns false to have that done at once. */
extern bool (*php_scope_destruct_elsewhere)(zend_object *object, php_scope_maker maker);
void php_scope_call_destructor(zend_object *object);

#pragma GCC visibility pop

#endif
