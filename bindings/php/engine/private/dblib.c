#include "dblib.h"

#include "../modules.h"

const char *php_scope_probe_dblib(void)
{
    const zend_module_entry *module = php_scope_module("pdo_dblib");
    const engine_dblib_globals *globals = php_scope_module_globals(module);
    bool matches =
        module->globals_size == sizeof(*globals) && globals->error.state == globals->state;
    return matches ? NULL : "zend_dblib_globals";
}
