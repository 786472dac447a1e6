/* The module: its settings, what it declares, and its life. */
#include "binding.h"

#include "ext/standard/info.h"
#include "zend_smart_str.h"

#include "members_arginfo.h"
#include "scope_arginfo.h"

static PHP_INI_MH(check_fiber_capture)
{
    (void)entry, (void)mh_arg1, (void)mh_arg2, (void)mh_arg3, (void)stage;
    bool at_start = zend_string_equals_literal_ci(new_value, "start");
    if (!at_start && !zend_string_equals_literal_ci(new_value, "construct")) {
        zend_error(E_CORE_WARNING,
                   "scope.fiber_capture must be \"construct\" or \"start\", not \"%s\"",
                   ZSTR_VAL(new_value));
        return FAILURE;
    }
    /* New threads and FPM pools repeat settings, after the classes are built. */
    if (!php_scope_ce) {
        php_scope_fibers_join_at_construction = !at_start;
    }
    return at_start != php_scope_fibers_join_at_construction ? SUCCESS : FAILURE;
}

/* clang-format off */
PHP_INI_BEGIN()
    PHP_INI_ENTRY_EX("scope.superglobals", "1", PHP_INI_SYSTEM, NULL, zend_ini_boolean_displayer_cb)
    PHP_INI_ENTRY_EX("scope.session", "1", PHP_INI_SYSTEM, NULL, zend_ini_boolean_displayer_cb)
    PHP_INI_ENTRY("scope.session_lock_timeout", "30", PHP_INI_ALL, NULL)
    PHP_INI_ENTRY_EX("scope.locale_timezone", "1", PHP_INI_SYSTEM, NULL, zend_ini_boolean_displayer_cb)
    PHP_INI_ENTRY("scope.fiber_capture", "construct", PHP_INI_SYSTEM, check_fiber_capture)
PHP_INI_END()
/* clang-format on */

static void add_methods(zend_class_entry *ce, const zend_function_entry *methods)
{
    zend_register_functions(ce, methods, &ce->function_table, MODULE_PERSISTENT);
}

static PHP_MINIT_FUNCTION(scope)
{
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    if (type != MODULE_PERSISTENT) {
        zend_error(E_CORE_WARNING, "The scope extension cannot be loaded by dl(): use php.ini");
        return FAILURE;
    }
    REGISTER_INI_ENTRIES();
    php_scope_init_class(register_class_Scope());
    php_scope_exchange_ce = register_class_Scope_Exchange();
    add_methods(zend_ce_generator, class_Generator_methods);
    if (php_scope_fibers_join_at_construction) {
        add_methods(zend_ce_fiber, class_Fiber_methods);
    }
    return php_scope_parts_startup() ? SUCCESS : FAILURE;
}

static PHP_MSHUTDOWN_FUNCTION(scope)
{
    php_scope_parts_call_reversed(offsetof(php_scope_part, shutdown));
    UNREGISTER_INI_ENTRIES();
    return SUCCESS;
}

static PHP_RINIT_FUNCTION(scope)
{
    (void)type, (void)module_number;
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    php_scope_parts_call(offsetof(php_scope_part, request_startup));
    return SUCCESS;
}

static PHP_RSHUTDOWN_FUNCTION(scope)
{
    (void)type, (void)module_number;
    if (php_scope_in_use) {
        php_scope_recover();
        php_scope_finalize_all();
    }
    php_scope_parts_call_reversed(offsetof(php_scope_part, request_shutdown));
    return SUCCESS;
}

static ZEND_MODULE_POST_ZEND_DEACTIVATE_D(scope)
{
    php_scope_parts_call(offsetof(php_scope_part, post_deactivate));
    return SUCCESS;
}

static PHP_MINFO_FUNCTION(scope)
{
    smart_str names = {0};
    const scope_slot_t *slot = NULL;
    for (scope_key_t key = 1; (slot = scope_registry_slot(php_scope_registry, key)); key++) {
        smart_str_append_printf(&names, "%s%s", key > 1 ? ", " : "", slot->name);
    }
    smart_str_0(&names);
    php_info_print_table_start();
    php_info_print_table_row(2, "Scope support", "enabled");
    php_info_print_table_row(2, "Version", SCOPE_VERSION);
    php_info_print_table_row(2, "Registered slots", names.s ? ZSTR_VAL(names.s) : "none");
    php_info_print_table_end();
    smart_str_free(&names);
    DISPLAY_INI_ENTRIES();
}

/* These start before this module, and end their requests after it. */
/* clang-format off */
static const zend_module_dep dependencies[] = {
    ZEND_MOD_REQUIRED("date")
    ZEND_MOD_REQUIRED("pcre")
    ZEND_MOD_REQUIRED("random")
    ZEND_MOD_REQUIRED("reflection")
    ZEND_MOD_REQUIRED("standard")
    ZEND_MOD_OPTIONAL("filter")
    ZEND_MOD_OPTIONAL("intl")
    ZEND_MOD_OPTIONAL("libxml")
    ZEND_MOD_OPTIONAL("mbstring")
    ZEND_MOD_OPTIONAL("mysqli")
    ZEND_MOD_OPTIONAL("pdo")
    ZEND_MOD_OPTIONAL("pgsql")
    ZEND_MOD_OPTIONAL("session")
    ZEND_MOD_OPTIONAL("soap")
    ZEND_MOD_OPTIONAL("zlib")
    ZEND_MOD_END
};
/* clang-format on */

zend_module_entry scope_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    NULL,
    dependencies,
    "scope",
    ext_functions,
    PHP_MINIT(scope),
    PHP_MSHUTDOWN(scope),
    PHP_RINIT(scope),
    PHP_RSHUTDOWN(scope),
    PHP_MINFO(scope),
    SCOPE_VERSION,
    NO_MODULE_GLOBALS,
    ZEND_MODULE_POST_ZEND_DEACTIVATE_N(scope),
    STANDARD_MODULE_PROPERTIES_EX,
};

#ifdef ZTS
ZEND_TSRMLS_CACHE_DEFINE()
#endif
ZEND_GET_MODULE(scope)
