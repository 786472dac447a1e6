/* The functions that change or restore ini settings, where requests make a difference to them. */
#include "sapi.h"

static zif_handler engine_ini_set;
static zif_handler engine_ini_restore;
static zif_handler engine_ini_get_all;

static bool is_process_limit(const zend_string *name)
{
    return zend_string_equals_literal(name, "memory_limit") ||
           zend_string_equals_literal(name, "memory_hard_limit_percent");
}

/* In a request, changing a limit of the process succeeds and does nothing. */
static ZEND_NAMED_FUNCTION(wrap_ini_set)
{
    if (php_scope_current_request) {
        zend_string *name = NULL;
        zval *value = NULL;
        ZEND_PARSE_PARAMETERS_START(2, 2)
        Z_PARAM_STR(name)
        Z_PARAM_ZVAL(value)
        ZEND_PARSE_PARAMETERS_END();
        const zend_string *limit = is_process_limit(name) && Z_TYPE_P(value) <= IS_STRING
                                       ? zend_ini_get_value(name)
                                       : NULL;
        if (limit) {
            RETURN_STRINGL(ZSTR_VAL(limit), ZSTR_LEN(limit));
        }
    }
    engine_ini_set(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

/* What an instance's boot set is where its requests start, and so what they restore. */
static bool restore_boot_value(zend_string *name)
{
    const php_scope_ini *boot = &php_scope_current_request->origin->parked.ini;
    for (uint32_t i = 0; i < boot->change_count; i++) {
        if (boot->changes[i].value && zend_string_equals(boot->changes[i].entry->name, name)) {
            zend_alter_ini_entry(name, boot->changes[i].value, ZEND_INI_USER,
                                 ZEND_INI_STAGE_RUNTIME);
            return true;
        }
    }
    return false;
}

static ZEND_NAMED_FUNCTION(wrap_ini_restore)
{
    if (php_scope_current_request) {
        zend_string *name = NULL;
        ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_STR(name)
        ZEND_PARSE_PARAMETERS_END();
        if (zend_string_equals_literal(name, "error_reporting")) {
            php_scope_restore_error_level();
            return;
        }
        if (restore_boot_value(name)) {
            return;
        }
    }
    php_scope_list_server_ini();
    engine_ini_restore(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_ini_get_all)
{
    php_scope_list_server_ini();
    engine_ini_get_all(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "ini_set", wrap_ini_set, &engine_ini_set);
    php_scope_wrap(NULL, "ini_alter", wrap_ini_set, &engine_ini_set);
    php_scope_wrap(NULL, "ini_restore", wrap_ini_restore, &engine_ini_restore);
    php_scope_wrap(NULL, "ini_get_all", wrap_ini_get_all, &engine_ini_get_all);
    return true;
}

const php_scope_feature php_scope_ini_functions_feature = {.startup = wrap_functions};
