/* Output compression, which remembers the encoding that a client accepts. */
#include "../../engine/private/zlib.h"
#include "../request_state.h"

typedef struct compression {
    zend_long buffer_size;
    void *compressor;
    int coding;
    bool has_handler;
} compression;

static const zend_module_entry *module;

static void begin(php_scope_request *request)
{
    (void)request;
    module->request_startup_func(module->type, module->module_number);
}

static void destroy(void *state)
{
    engine_zlib_globals *live = php_scope_module_globals(module);
    engine_zlib_globals current = *live;
    live->ob_gzhandler = ((compression *)state)->compressor;
    module->request_shutdown_func(module->type, module->module_number);
    *live = current;
}

static const php_scope_request_state kind = {
    .size = sizeof(compression), .begin = begin, .destroy = destroy};

static void add_state(void)
{
    engine_zlib_globals *globals = php_scope_module_globals(module);
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(compression, buffer_size, globals->output_compression);
    PHP_SCOPE_MOVE(compression, compressor, globals->ob_gzhandler);
    PHP_SCOPE_MOVE(compression, coding, globals->compression_coding);
    PHP_SCOPE_MOVE(compression, has_handler, globals->handler_registered);
    /* php_zlib_output_handler_init() sets this with `handler_registered`. */
    PHP_SCOPE_WATCH(globals->output_compression);
    /* ob_gzhandler() makes no compressor without a coding. */
    PHP_SCOPE_WATCH(globals->compression_coding);
}

static bool find_module(void)
{
    module = php_scope_module("zlib");
    return true;
}

const php_scope_feature php_scope_ext_zlib_feature = {
    .module = "zlib",
    .probe = php_scope_probe_zlib,
    .startup = find_module,
    .first_use = add_state,
};
