/* Output compression, which remembers the encoding that a client accepts. */
#include "../../engine/private/zlib.h"
#include "../request_state.h"
#include "../sapi/ini_effects.h"

typedef struct compression {
    zend_long buffer_size;
    void *compressor;
    int coding;
    bool has_handler;
} compression;

static const zend_module_entry *module;

static PHP_SCOPE_PER_THREAD engine_zlib_globals *globals;
#define globals PHP_SCOPE_THREAD_COPY(globals)
static zif_handler engine_ob_start;

PHP_SCOPE_DEFINE_CLEAR(clear, compression)

static void destroy(void *state)
{
    engine_zlib_globals current = *globals;
    globals->ob_gzhandler = ((compression *)state)->compressor;
    module->request_shutdown_func(module->type, module->module_number);
    *globals = current;
}

static const php_scope_request_state kind = {
    .size = sizeof(compression),
    .copy = clear,
    .destroy = destroy,
    .is_not_inherited = true,
};

/* php.ini's output_handler may be ob_gzhandler, and the server may use that itself. */
static void claim_if_configured(php_scope_request *request)
{
    (void)request;
    if (UNEXPECTED(globals->output_compression_default || globals->output_compression ||
                   globals->handler_registered || (PG(output_handler) && PG(output_handler)[0]))) {
        php_scope_claim_state(&kind);
    }
}

static void start_compressing(php_scope_request *request)
{
    if (UNEXPECTED(php_scope_claimed_state(request, &kind))) {
        module->request_startup_func(module->type, module->module_number);
    }
}

static int change_compression(const php_scope_setting_change *change)
{
    if (!change->is_replay) {
        php_scope_claim_state(&kind);
        return php_scope_apply_change(change);
    }
    zend_long kept = globals->output_compression;
    int result = php_scope_apply_change(change);
    globals->output_compression = kept;
    return result;
}

/* php_output_handler_create_user() knows zlib's handlers by name. */
static ZEND_NAMED_FUNCTION(wrap_ob_start)
{
    if (ZEND_NUM_ARGS() && Z_TYPE_P(ZEND_CALL_ARG(execute_data, 1)) == IS_STRING) {
        php_scope_claim_state(&kind);
    }
    engine_ob_start(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

#define SETTERS(X) X(ob_gzhandler, kind) X(zlib_get_coding_type, kind)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static void add_state(void)
{
    static const php_scope_request_state claiming = {
        .begin = claim_if_configured,
        .begins_before_input = true,
    };
    static const php_scope_request_state starting = {.begin = start_compressing};
    globals = php_scope_module_globals(module);
    php_scope_hook_setting("zlib.output_compression", change_compression);
    php_scope_add_request_state(&claiming);
    php_scope_add_request_state(&starting);
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(compression, buffer_size, globals->output_compression);
    PHP_SCOPE_MOVE(compression, compressor, globals->ob_gzhandler);
    PHP_SCOPE_MOVE(compression, coding, globals->compression_coding);
    PHP_SCOPE_MOVE(compression, has_handler, globals->handler_registered);
}

static bool wrap_setters(void)
{
    module = php_scope_module("zlib");
    php_scope_wrap(NULL, "ob_start", wrap_ob_start, &engine_ob_start);
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_zlib_feature = {
    .module = "zlib",
    .probe = php_scope_probe_zlib,
    .startup = wrap_setters,
    .first_use = add_state,
};
