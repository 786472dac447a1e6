/* ext/zlib's output compression, which remembers the encoding that a client accepts. */
#include "hidden.h"

static const zend_module_entry *module;

void php_scope_start_compression(void)
{
    if (module) {
        module->request_startup_func(module->type, module->module_number);
    }
}

static void release_compressor(void *state)
{
    php_scope_zlib_globals *live = php_scope_module_globals(module);
    php_scope_zlib_globals current = *live;
    live->ob_gzhandler = *(void **)state;
    module->request_shutdown_func(module->type, module->module_number);
    *live = current;
}

static void describe_pieces(void)
{
    php_scope_zlib_globals *zlib = php_scope_module_globals(module);
    PHP_SCOPE_DESCRIBE(COMPRESSION, PHP_SCOPE_FIELD(zlib->output_compression));
    PHP_SCOPE_DESCRIBE(COMPRESSOR, PHP_SCOPE_POINTER(zlib->ob_gzhandler),
                       .release = release_compressor);
    PHP_SCOPE_DESCRIBE(CODING,
                       PHP_SCOPE_FIELDS(zlib->handler_registered, zlib->compression_coding));
    php_scope_watched.zlib = zlib;
}

static bool find_module(void)
{
    module = php_scope_module("zlib");
    if (module->globals_size != sizeof(php_scope_zlib_globals) ||
        !php_scope_ini_is_at(php_scope_ini_entry("zlib.output_compression"),
                             offsetof(php_scope_zlib_globals, output_compression_default))) {
        return php_scope_refuse("zend_zlib_globals");
    }
    return true;
}

const php_scope_feature php_scope_compression_feature = {
    .module = "zlib",
    .startup = find_module,
    .first_use = describe_pieces,
};
