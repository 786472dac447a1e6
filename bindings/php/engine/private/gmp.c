#include "gmp.h"

#include "../modules.h"

const char *php_scope_probe_gmp(void)
{
    /* From 8.5 on, three numbers of two words each follow. */
    size_t rest = PHP_VERSION_ID >= 80500 ? 6 * sizeof(void *) : 0;
    const zend_module_entry *module = php_scope_module("gmp");
    bool matches =
        module->globals_size == sizeof(engine_gmp_globals) + rest && module->request_shutdown_func;
    return matches ? NULL : "zend_gmp_globals";
}
