/* An instance's own autoloaders. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_LOADERS_H
#define PHP_SCOPE_SERVE_INSTANCE_LOADERS_H

#include "../loader_list.h"
#include "record.h"

#pragma GCC visibility push(hidden)

/* These two take a php_scope_wanted_class, and try the live record's loaders. */
void php_scope_try_prepended_loaders(void *wanted);
void php_scope_try_appended_loaders(void *wanted);
/* Tries the root's loaders one by one, without those that `record` has unregistered. */
void php_scope_try_visible_loaders(const php_scope_record *record, php_scope_wanted_class *wanted);

#pragma GCC visibility pop

#endif
