/* Phar::webPhar() expects to be alone in its script, and jumps to the end when it has answered. */
#include "../../engine/once.h"
#include "../../engine/private/phar.h"
#include "../guard.h"
#include "../request_state.h"
#include "../sapi/sapi.h"

static zif_handler engine_web_phar;
static zend_op_array *(*next_compile_file)(zend_file_handle *file, int type);
static ZEND_NAMED_FUNCTION(wrap_web_phar);

static void destroy_directory(void *state)
{
    const engine_phar_directory *own = state;
    if (own->path) {
        efree(own->path);
    }
}

PHP_SCOPE_DEFINE_CLEAR(clear_directory, engine_phar_directory)

static const php_scope_request_state munging = {.size = sizeof(int)};
static const php_scope_request_state directory = {
    .size = sizeof(engine_phar_directory),
    .copy = clear_directory,
    .destroy = destroy_directory,
    .is_not_inherited = true,
};

PHP_SCOPE_DEFINE_SETTER(mung_server, munging)

/* phar_file_action() adds a page to the included files, and does not run one that is there. */
static zend_op_array *compile_and_forget_page(zend_file_handle *file, int type)
{
    bool is_page = php_scope_current_request && php_scope_is_in_wrapper(wrap_web_phar);
    zend_op_array *code = next_compile_file(file, type);
    if (is_page) {
        zend_hash_del(&EG(included_files), file->filename);
    }
    return code;
}

static void hook_compiler(void)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_compile_file, compile_and_forget_page, next_compile_file);
    }
}

/* Except under the SAPIs that it knows by name, it expects PATH_INFO to be part of request_uri. */
static ZEND_NAMED_FUNCTION(wrap_web_phar)
{
    const php_scope_request *request = php_scope_current_request;
    char *script = SG(request_info).request_uri;
    const char *rest =
        request && script ? php_scope_text_of(PHP_SCOPE_VARIABLE(request, PATH_INFO)) : NULL;
    char *whole = NULL;
    if (rest) {
        spprintf(&whole, 0, "%s%s", script, rest);
        SG(request_info).request_uri = whole;
    }
    if (php_scope_claim_state(&directory)) {
        hook_compiler();
    }
    php_scope_guard_final_call(engine_web_phar, INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (whole) {
        SG(request_info).request_uri = script;
        efree(whole);
    }
}

static void add_states(void)
{
    engine_phar_globals *globals = php_scope_module_globals(php_scope_module("phar"));
    php_scope_add_request_state(&munging);
    PHP_SCOPE_MOVE_ALL(int, globals->munged_variables);
    php_scope_add_request_state(&directory);
    PHP_SCOPE_MOVE_ALL(engine_phar_directory, *php_scope_phar_directory());
}

static bool wrap_methods(void)
{
    zend_class_entry *class = php_scope_find_class("phar");
    php_scope_wrap(class, "webphar", wrap_web_phar, &engine_web_phar);
    php_scope_wrap(class, "mungserver", wrap_mung_server, &engine_mung_server);
    return true;
}

const php_scope_feature php_scope_ext_phar_web_feature = {
    .module = "phar",
    .probe = php_scope_probe_phar,
    .startup = wrap_methods,
    .first_use = add_states,
};
