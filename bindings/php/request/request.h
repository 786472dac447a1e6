/* What Scope\serve() offers to files that keep more state for each request. */
#ifndef PHP_SCOPE_REQUEST_H
#define PHP_SCOPE_REQUEST_H

#include "../binding.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_request php_scope_request;

/* The request that the current scope is part of, even if it has ended; otherwise NULL. */
extern TSRM_TLS php_scope_request *php_scope_current_request;

/* For MINIT. `slot` is SCOPE_SLOT_INHERITED. Each request claims it before any input is parsed or,
 * if it is deferred, in php_scope_request_load(). Its `finalize` runs in the request's scope at the
 * very end of a request that claimed it, and again when that scope dies. */
scope_status_t php_scope_request_add_slot(const scope_slot_t *slot, scope_key_t *key);
/* Moves the current request's instance of a deferred slot into the globals, building it on first
 * use; outside requests, the shared instance. As scope_load(). */
scope_status_t php_scope_request_load(scope_key_t key);

#pragma GCC visibility pop

#endif
