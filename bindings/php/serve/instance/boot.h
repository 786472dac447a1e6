/* An instance's boot: a request with no client, which lasts until the instance is closed. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_BOOT_H
#define PHP_SCOPE_SERVE_INSTANCE_BOOT_H

#include "record.h"

#pragma GCC visibility push(hidden)

/* False after throwing. */
bool php_scope_begin_boot(php_scope_record *record);
/* The body of Instance::run(), whose frame that is. */
void php_scope_run_in_boot(php_scope_record *record, zend_object *callback,
                           INTERNAL_FUNCTION_PARAMETERS);
/* Ends it as PHP ends a script, and empties the record. */
void php_scope_end_boot(php_scope_record *record);

#pragma GCC visibility pop

#endif
