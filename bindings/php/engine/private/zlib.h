/* zend_zlib_globals, of ext/zlib/php_zlib.h, which needs zlib's own header. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_ZLIB_H
#define PHP_SCOPE_ENGINE_PRIVATE_ZLIB_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_zlib_globals {
    zend_long output_compression;
    zend_long output_compression_level;
    char *output_handler;
    void *ob_gzhandler;
    zend_long output_compression_default;
    bool handler_registered;
    int compression_coding;
} engine_zlib_globals;

const char *php_scope_probe_zlib(void);

#pragma GCC visibility pop

#endif
