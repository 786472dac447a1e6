/* Passing on to every instance what a file of the root's autoloaders has set. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_CHANGES_H
#define PHP_SCOPE_SERVE_INSTANCE_CHANGES_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Call these with the root's values live. Each ends the watch before it, and publishes nothing. */

/* Notes all the root's values. */
void php_scope_watch_root(void);
/* Notes only the statics of the class that is being loaded, which come after `first_static`. */
void php_scope_watch_class(zend_string *lower_case_name, uint32_t first_static);
/* Makes in every instance the changes since then, and ends the watch, if there is one. */
void php_scope_publish_changes(void);
void php_scope_stop_watching(void);

#pragma GCC visibility pop

#endif
