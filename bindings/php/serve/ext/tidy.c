/* tidy.clean_output, and the flag behind it, which starting ob_tidyhandler sets too. */
#include "../request_state.h"
#include "../sapi/ini_effects.h"
#include "standard_process.h"

#define SETTING "tidy.clean_output"

typedef struct cleaning {
    bool is_on;
} cleaning;

static const php_scope_request_state kind = {.size = sizeof(cleaning), .is_not_inherited = true};

static const zend_module_entry *module;
static zif_handler engine_ob_start;
static PHP_SCOPE_PER_THREAD const zend_ini_entry *setting;
#define setting PHP_SCOPE_THREAD_COPY(setting)

/* The output handler calls tidyCreate(), as those of tidy_locale.c do. */
static void claim_cleaning(void)
{
    php_scope_claim_state(&kind);
    php_scope_claim_c_locale();
}

static void start_cleaning(php_scope_request *request)
{
    (void)request;
    if (UNEXPECTED(php_scope_is_on(setting->value))) {
        claim_cleaning();
        *(bool *)php_scope_ini_target(setting) = true;
        module->request_startup_func(module->type, module->module_number);
    }
}

static int change_cleaning(const php_scope_setting_change *change)
{
    if (change->is_replay) {
        return SUCCESS;
    }
    claim_cleaning();
    return php_scope_apply_change(change);
}

/* php_output_handler_create_user() knows ob_tidyhandler by name. */
static ZEND_NAMED_FUNCTION(wrap_ob_start)
{
    const zval *handler = ZEND_NUM_ARGS() ? ZEND_CALL_ARG(execute_data, 1) : NULL;
    if (handler && Z_TYPE_P(handler) == IS_STRING &&
        zend_string_equals_literal(Z_STR_P(handler), "ob_tidyhandler")) {
        claim_cleaning();
    }
    engine_ob_start(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void add_state(void)
{
    static const php_scope_request_state starting = {.begin = start_cleaning};
    setting = php_scope_ini_entry(SETTING);
    php_scope_hook_setting(SETTING, change_cleaning);
    php_scope_add_request_state(&starting);
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(cleaning, is_on, *(bool *)php_scope_ini_target(setting));
}

static bool wrap_setter(void)
{
    module = php_scope_module("tidy");
    php_scope_wrap(NULL, "ob_start", wrap_ob_start, &engine_ob_start);
    return true;
}

const php_scope_feature php_scope_ext_tidy_feature = {
    .module = "tidy",
    .startup = wrap_setter,
    .first_use = add_state,
};
