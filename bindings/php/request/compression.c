/* ext/zlib's output compression, which remembers the encoding that a client accepts. */
#include "internal.h"

static const zend_module_entry *module;

php_scope_zlib_globals *php_scope_find_zlib(void)
{
    ZEND_TLS php_scope_zlib_globals stand_in;
    return module ? php_scope_module_globals(module) : &stand_in;
}

void php_scope_start_compression(void)
{
    if (module) {
        module->request_startup_func(module->type, module->module_number);
    }
}

void php_scope_free_compression(php_scope_zlib_globals *parked)
{
    if (!parked->ob_gzhandler) {
        return;
    }
    php_scope_zlib_globals *live = php_scope_find_zlib();
    php_scope_zlib_globals current = *live;
    live->ob_gzhandler = parked->ob_gzhandler;
    module->request_shutdown_func(module->type, module->module_number);
    *live = current;
}

static bool find_module(void)
{
    module = zend_hash_str_find_ptr(&module_registry, ZEND_STRL("zlib"));
    const zend_ini_entry *entry =
        zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("zlib.output_compression"));
    if (module->globals_size != sizeof(php_scope_zlib_globals) || !entry ||
        (size_t)entry->mh_arg1 != offsetof(php_scope_zlib_globals, output_compression_default)) {
        return php_scope_refuse("zend_zlib_globals");
    }
    return true;
}

const php_scope_part php_scope_compression_part = {.module = "zlib", .startup = find_module};
