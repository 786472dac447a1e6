/* Transactions that requests open on the root's connections, which all of them can reach. */
#ifndef PHP_SCOPE_SERVE_WAITS_TRANSACTIONS_H
#define PHP_SCOPE_SERVE_WAITS_TRANSACTIONS_H

#include "ownership.h"

#pragma GCC visibility push(hidden)

/* Before a call. False, after throwing, inside another request's transaction. */
bool php_scope_admit_to_transaction(php_scope_call_guard *guard, zend_object *object);
/* After a call for which that set `may_change_transaction`. */
void php_scope_note_transaction(const php_scope_kind *kind, zend_object *object);
/* Rolls back what a request has left open. Returns whether there was any. */
bool php_scope_end_transactions(const php_scope_request *request);
void php_scope_forget_transactions(void);

#pragma GCC visibility pop

#endif
