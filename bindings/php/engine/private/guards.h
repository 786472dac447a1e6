/* The marks with which the engine stops recursion: the storage of zend_get_property_guard(), in
 * Zend/zend_object_handlers.c, and IS_CONSTANT_VISITED_MARK, in Zend/zend_constants.c. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_GUARDS_H
#define PHP_SCOPE_ENGINE_PRIVATE_GUARDS_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

enum {
    ENGINE_GUARD_BITS = 0xff, /* of a guard's word; zend_get_property_guard() reuses only a zero */
    ENGINE_CONSTANT_VISITED = 0x80,
};

/* Calls `action` with each of the object's guards. Its class must have ZEND_ACC_USE_GUARDS. */
void php_scope_each_guard(zend_object *object, void (*action)(uint32_t *guard));
const char *php_scope_probe_guards(void);

#pragma GCC visibility pop

#endif
