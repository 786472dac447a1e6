#include "snmp.h"

#include "../modules.h"

const char *php_scope_probe_snmp(void)
{
    const zend_module_entry *module = php_scope_module("snmp");
    bool matches =
        module->globals_size >= sizeof(engine_snmp_globals) &&
        php_scope_returns_field("snmp_get_valueretrieval", php_scope_module_globals(module));
    return matches ? NULL : "zend_snmp_globals";
}
