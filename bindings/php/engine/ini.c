/* ini entries, which also lead to the globals of the extension that owns them. */
#include "ini.h"

zend_ini_entry *php_scope_ini_entry(const char *name)
{
    return name ? zend_hash_str_find_ptr(EG(ini_directives), name, strlen(name)) : NULL;
}

bool php_scope_ini_is_at(const zend_ini_entry *entry, size_t offset)
{
    return entry && (size_t)entry->mh_arg1 == offset;
}

void *php_scope_ini_globals(const zend_ini_entry *entry)
{
    void *mh_arg2 = entry->mh_arg2;
    return ZEND_INI_GET_BASE();
}

void *php_scope_ini_target(const zend_ini_entry *entry)
{
    return (char *)php_scope_ini_globals(entry) + (size_t)entry->mh_arg1;
}
