#include "soap.h"

#include "../ini.h"

static const zend_ini_entry *limit_entry(void)
{
    return php_scope_ini_entry("soap.wsdl_cache_limit");
}

static size_t settings_offset(void)
{
    return (size_t)limit_entry()->mh_arg1 - offsetof(engine_soap_settings, cache_limit);
}

/* The state of a call starts the globals, or follows three tables. */
size_t php_scope_soap_call_size(void)
{
    size_t tables = 3 * sizeof(HashTable);
    return settings_offset() > tables ? settings_offset() - tables : settings_offset();
}

engine_soap_settings *php_scope_soap_settings(void)
{
    return (void *)((char *)php_scope_ini_globals(limit_entry()) + settings_offset());
}

const char *php_scope_probe_soap(void)
{
    bool matches =
        limit_entry() && php_scope_soap_call_size() <= ENGINE_SOAP_LONGEST_CALL &&
        php_scope_ini_is_at(php_scope_ini_entry("soap.wsdl_cache"),
                            settings_offset() + offsetof(engine_soap_settings, cache_mode));
    return matches ? NULL : "zend_soap_globals";
}
