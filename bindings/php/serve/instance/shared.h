/* The namespaces and classes whose statics all instances share. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_SHARED_H
#define PHP_SCOPE_SERVE_INSTANCE_SHARED_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* `prefix` has no leading backslash. False if it is shared already. */
bool php_scope_add_shared(const char *prefix, size_t length);
/* For a class, or, if that is NULL, for a function. */
bool php_scope_is_shared(const zend_class_entry *ce, const zend_string *function_name);
void php_scope_forget_shared(void);

#pragma GCC visibility pop

#endif
