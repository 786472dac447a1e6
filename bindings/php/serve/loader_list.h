/* SPL's list of autoloaders, which all requests share. */
#ifndef PHP_SCOPE_SERVE_LOADER_LIST_H
#define PHP_SCOPE_SERVE_LOADER_LIST_H

#include "../engine/feature.h"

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

/* A copy of it, in the form of spl_autoload_functions(). */
void php_scope_list_loaders(zval *list);
/* Each does nothing once the class is no longer wanted. */
void php_scope_try_loader(const zval *loader, php_scope_wanted_class *wanted);
void php_scope_try_loaders(const zval *list, php_scope_wanted_class *wanted);

#pragma GCC visibility pop

#endif
