#include "zlib.h"

#include "../ini.h"
#include "../modules.h"

const char *php_scope_probe_zlib(void)
{
    bool matches = php_scope_module("zlib")->globals_size == sizeof(engine_zlib_globals) &&
                   php_scope_ini_is_at(php_scope_ini_entry("zlib.output_compression"),
                                       offsetof(engine_zlib_globals, output_compression_default));
    return matches ? NULL : "zend_zlib_globals";
}
