#include "sockets.h"

#include "../modules.h"

const char *php_scope_probe_sockets(void)
{
    const zend_module_entry *module = php_scope_module("sockets");
    bool matches = module->globals_size >= sizeof(engine_sockets_globals) &&
                   php_scope_returns_field("socket_last_error", php_scope_module_globals(module));
    return matches ? NULL : "zend_sockets_globals";
}
