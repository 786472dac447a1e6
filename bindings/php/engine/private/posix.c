#include "posix.h"

#include "../modules.h"

const char *php_scope_probe_posix(void)
{
    const zend_module_entry *module = php_scope_module("posix");
    bool matches =
        module->globals_size >= sizeof(engine_posix_globals) &&
        php_scope_returns_field("posix_get_last_error", php_scope_module_globals(module));
    return matches ? NULL : "zend_posix_globals";
}
