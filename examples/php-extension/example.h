#ifndef SCOPE_EXAMPLE_H
#define SCOPE_EXAMPLE_H

#include "ext/scope/php_scope.h"

#ifdef ZTS
ZEND_TSRMLS_CACHE_EXTERN()
#endif

/* Set in MINIT, then the same for every thread. */
extern const php_scope_api *example_scopes;

scope_status_t example_register_counter(void);
scope_status_t example_register_json_error(void);
scope_status_t example_register_request_tag(void);
void example_clear_tag(void);
void example_init_coroutine(zend_class_entry *ce);
void example_init_task(zend_class_entry *ce);

/* True for SCOPE_OK; otherwise throws an Error. */
bool example_check(scope_status_t status);
/* Stores a constructor's Closure argument in `closure`. False if it threw. */
bool example_take_closure(zend_execute_data *execute_data, zval *closure);

#endif
