#include "pcntl.h"

#include "../modules.h"

static size_t error_offset;

int *php_scope_pcntl_last_error(void)
{
    return (int *)((char *)php_scope_module_globals(php_scope_module("pcntl")) + error_offset);
}

const char *php_scope_probe_pcntl(void)
{
    const zend_module_entry *module = php_scope_module("pcntl");
    char *globals = php_scope_module_globals(module);
    for (error_offset = sizeof(HashTable); error_offset + sizeof(int) <= module->globals_size;
         error_offset += sizeof(int)) {
        if (php_scope_returns_field("pcntl_get_last_error", (int *)(globals + error_offset))) {
            return NULL;
        }
    }
    return "zend_pcntl_globals";
}
