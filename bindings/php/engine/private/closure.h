/* zend_closure, of Zend/zend_closures.c. The JIT depends on it too. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_CLOSURE_H
#define PHP_SCOPE_ENGINE_PRIVATE_CLOSURE_H

#include "../compat.h"

#include "zend_closures.h"

#pragma GCC visibility push(hidden)

typedef struct engine_closure {
    zend_object std;
    zend_function func;
    zval this_ptr;
    zend_class_entry *called_scope;
    zif_handler orig_internal_handler;
} engine_closure;

const char *php_scope_probe_closure(void);

#pragma GCC visibility pop

#endif
