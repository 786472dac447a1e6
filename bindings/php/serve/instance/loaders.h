/* An instance's own autoloaders. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_LOADERS_H
#define PHP_SCOPE_SERVE_INSTANCE_LOADERS_H

#include "record.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_wanted_class {
    zend_string *name;
    zend_string *lower_case_name;
    zend_class_entry *found;
} php_scope_wanted_class;

static zend_always_inline bool php_scope_is_still_wanted(const php_scope_wanted_class *wanted)
{
    return !wanted->found && !EG(exception);
}

/* These two take a php_scope_wanted_class, and try the live record's loaders. */
void php_scope_try_prepended_loaders(void *wanted);
void php_scope_try_appended_loaders(void *wanted);
/* Tries the root's loaders one by one, without those that `record` has unregistered. */
void php_scope_try_visible_loaders(const php_scope_record *record, php_scope_wanted_class *wanted);

#pragma GCC visibility pop

#endif
