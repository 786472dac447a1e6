/* The functions that get a guard, by extension. */
#ifndef PHP_SCOPE_SERVE_WAITS_KINDS_KINDS_H
#define PHP_SCOPE_SERVE_WAITS_KINDS_KINDS_H

#include "../classes.h"

#pragma GCC visibility push(hidden)

/* Each is called if its extension is loaded, and returns whether its calls can suspend. */
bool php_scope_guard_curl(const zend_module_entry *module);
bool php_scope_guard_memcached(const zend_module_entry *module);
bool php_scope_guard_mysqli(const zend_module_entry *module);
bool php_scope_guard_pcntl(const zend_module_entry *module);
bool php_scope_guard_pdo(const zend_module_entry *module);
bool php_scope_guard_pgsql(const zend_module_entry *module);
bool php_scope_guard_redis(const zend_module_entry *module);
bool php_scope_guard_session(const zend_module_entry *module);
bool php_scope_guard_sockets(const zend_module_entry *module);
bool php_scope_guard_sqlite3(const zend_module_entry *module);
bool php_scope_guard_standard(const zend_module_entry *module);
bool php_scope_guard_stream_users(const zend_module_entry *module);
bool php_scope_guard_streams(const zend_module_entry *module);

/* A `uses` for a call that selects among the objects in its first three arguments. */
bool php_scope_uses_selected(php_scope_call_guard *guard,
                             bool (*uses)(php_scope_call_guard *guard, zval *value));
/* An `around` for stream_select(). */
ZEND_NAMED_FUNCTION(php_scope_select_streams);
/* Gives the root the sockets that PHP code has from before guards were on. */
void php_scope_note_old_sockets(void);
/* Once every object is freed. */
void php_scope_forget_redis(void);

#pragma GCC visibility pop

#endif
