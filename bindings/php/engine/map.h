/* Arrays whose keys are all strings. */
#ifndef PHP_SCOPE_ENGINE_MAP_H
#define PHP_SCOPE_ENGINE_MAP_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* zend_array_dup() for one that holds no references. */
zend_array *php_scope_copy_map(zend_array *map);

#pragma GCC visibility pop

#endif
