/* The files that the root's autoloaders run. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_ROOT_FILES_H
#define PHP_SCOPE_SERVE_INSTANCE_ROOT_FILES_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Before the first instance. Later than MINIT, so as to be outside opcache's hook. */
void php_scope_hook_compiler(void);
/* Calls `body`, with the root's values live. What its files set reaches every instance, and so does
 * what the loader itself sets in the class that it loads. */
void php_scope_load_for_all(zend_string *lower_case_name, void (*body)(void *argument),
                            void *argument);

#pragma GCC visibility pop

#endif
