/* Transactions that requests open on the root's connections, which all of them can reach, and those
 * that a Redis client in PHP opens on any socket. */
#ifndef PHP_SCOPE_SERVE_WAITS_TRANSACTIONS_H
#define PHP_SCOPE_SERVE_WAITS_TRANSACTIONS_H

#include "ownership.h"

#pragma GCC visibility push(hidden)

/* Before the first request. */
void php_scope_follow_transactions(void);
/* Before a call. False, after throwing, inside another request's transaction. */
bool php_scope_admit_to_transaction(php_scope_call_guard *guard, const php_scope_kind *kind,
                                    zend_object *object);
/* The same for a socket that has a `redis_state`. */
bool php_scope_admit_to_socket(const php_scope_descriptor *socket);
void php_scope_refuse_transaction(void);
/* Before PHP code writes to a socket, in case it is Redis's. */
void php_scope_note_commands(int socket, const zend_string *bytes);
/* After a call for which that set `may_change_transaction`. */
void php_scope_note_transaction(const php_scope_kind *kind, zend_object *object);
/* Rolls back what a request has left open, or ends its connection. Returns whether there was any.
 */
bool php_scope_end_transactions(const php_scope_request *request);
void php_scope_forget_transactions(void);

#pragma GCC visibility pop

#endif
