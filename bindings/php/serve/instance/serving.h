/* Requests in an instance. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_SERVING_H
#define PHP_SCOPE_SERVE_INSTANCE_SERVING_H

#include "record.h"

#pragma GCC visibility push(hidden)

bool php_scope_is_reusable(php_scope_record *record);
/* The parts of php_scope_host_hook. */
php_scope_request *php_scope_origin_in(php_scope_record *record);
void php_scope_admit_to(php_scope_record *record, php_scope_request *request);
void php_scope_dismiss_from(php_scope_record *record);
void php_scope_set_apart(scope_t *scope, zend_ulong instance);

#pragma GCC visibility pop

#endif
