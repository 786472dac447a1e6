/* ini entries. */
#ifndef PHP_SCOPE_ENGINE_INI_H
#define PHP_SCOPE_ENGINE_INI_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* NULL if there is none, or `name` is NULL. */
zend_ini_entry *php_scope_ini_entry(const char *name);
/* For a STD_PHP_INI_ENTRY: whether it updates the field at `offset`; the calling thread's globals
 * that hold the field; and the field. */
bool php_scope_ini_is_at(const zend_ini_entry *entry, size_t offset);
void *php_scope_ini_globals(const zend_ini_entry *entry);
void *php_scope_ini_target(const zend_ini_entry *entry);

/* zend_ini_parse_bool() is slow to read a digit. */
static zend_always_inline bool php_scope_is_on(zend_string *setting)
{
    return setting &&
           (ZSTR_LEN(setting) <= 1 ? ZSTR_VAL(setting)[0] >= '1' && ZSTR_VAL(setting)[0] <= '9'
                                   : zend_ini_parse_bool(setting));
}

/* ZEND_ATOL(), which is slow to read plain digits. */
static zend_always_inline zend_long php_scope_ini_number(const zend_string *setting)
{
    zend_ulong number = 0;
    return ZEND_HANDLE_NUMERIC(setting, number) ? (zend_long)number : ZEND_ATOL(ZSTR_VAL(setting));
}

#pragma GCC visibility pop

#endif
