/* The module: its features, its settings and its life. */
#include "scope/fiber.h"
#include "scope/finalize.h"

#if PHP_SCOPE_SERVE
#include "serve/request.h"
#endif

#include "ext/standard/info.h"
#include "php_main.h"
#include "zend_smart_str.h"

/* Features start in this order. So slots are registered in it, and die in reverse. */
#define BASE_FEATURES(X)                                                                           \
    X(declarations)                                                                                \
    X(runtime)                                                                                     \
    X(recovery)                                                                                    \
    X(api)                                                                                         \
    X(root_object)                                                                                 \
    X(vm_stack)                                                                                    \
    X(swoole)                                                                                      \
    X(fibers)                                                                                      \
    X(generators)                                                                                  \
    X(delegation)                                                                                  \
    X(yield_from)                                                                                  \
    X(bound_closures)                                                                              \
    X(closure_methods)                                                                             \
    X(finalize)                                                                                    \
    X(locals)                                                                                      \
    X(capture)                                                                                     \
    X(fiber_listeners)                                                                             \
    X(creation)                                                                                    \
    X(made_in)                                                                                     \
    X(superglobals)                                                                                \
    X(session)                                                                                     \
    X(filter)                                                                                      \
    X(timezone)                                                                                    \
    X(locale)                                                                                      \
    X(cancel)

#if PHP_SCOPE_SERVE
#define SERVE_FEATURES(X)                                                                          \
    X(request)                                                                                     \
    X(serve)                                                                                       \
    X(sapi_name)                                                                                   \
    X(sapi_functions)                                                                              \
    X(request_scope)                                                                               \
    X(fiber_buffers)                                                                               \
    X(swoole_switches)                                                                             \
    X(swoole_errors)                                                                               \
    X(swoole_waking)                                                                               \
    X(swoole_response)                                                                             \
    X(swoole_pipelining)                                                                           \
    X(swoole_server)                                                                               \
    X(swoole_variables)                                                                            \
    X(header_variables)                                                                            \
    X(swoole_callbacks)                                                                            \
    X(tenancy)                                                                                     \
    X(boot_scope)                                                                                  \
    X(instance_records)                                                                            \
    X(loader_list)                                                                                 \
    X(instance_loaders)                                                                            \
    X(root_files)                                                                                  \
    X(instance_autoload)                                                                           \
    X(instance_class)                                                                              \
    X(variables)                                                                                   \
    X(parsed_query)                                                                                \
    X(derived_variables)                                                                           \
    X(input)                                                                                       \
    X(input_stream)                                                                                \
    X(response)                                                                                    \
    X(header_callback)                                                                             \
    X(request_state)                                                                               \
    X(ext_pcntl) /* first, so that a forked child ends after all else */                           \
    X(aside)                                                                                       \
    X(interned_names)                                                                              \
    X(own_resources)                                                                               \
    X(connections)                                                                                 \
    X(ext_date)                                                                                    \
    X(ext_date_zones)                                                                              \
    X(ext_dba)                                                                                     \
    X(ext_gd)                                                                                      \
    X(ext_gettext)                                                                                 \
    X(ext_gmp)                                                                                     \
    X(ext_imap)                                                                                    \
    X(ext_intl)                                                                                    \
    X(ext_json)                                                                                    \
    X(ext_ldap)                                                                                    \
    X(ext_libxml)                                                                                  \
    X(ext_mbstring)                                                                                \
    X(ext_memcached)                                                                               \
    X(ext_mysqli)                                                                                  \
    X(ext_odbc)                                                                                    \
    X(ext_opcache)                                                                                 \
    X(ext_openssl)                                                                                 \
    X(ext_pcre)                                                                                    \
    X(ext_pdo)                                                                                     \
    X(ext_pdo_dblib)                                                                               \
    X(ext_pgsql)                                                                                   \
    X(ext_posix)                                                                                   \
    X(ext_random)                                                                                  \
    X(ext_simplexml)                                                                               \
    X(ext_snmp)                                                                                    \
    X(ext_soap)                                                                                    \
    X(ext_sockets)                                                                                 \
    X(ext_spl)                                                                                     \
    X(ext_standard)                                                                                \
    X(ext_standard_children)                                                                       \
    X(ext_standard_directory)                                                                      \
    X(ext_standard_environment)                                                                    \
    X(ext_standard_ticks)                                                                          \
    X(ext_standard_multisort)                                                                      \
    X(ext_standard_process)                                                                        \
    X(ext_standard_streams)                                                                        \
    X(ext_sysvsem)                                                                                 \
    X(ext_tidy)                                                                                    \
    X(ext_tidy_locale)                                                                             \
    X(ext_zlib)                                                                                    \
    X(ext_others)                                                                                  \
    X(sqlite3)                                                                                     \
    X(transactions_in_garbage)                                                                     \
    X(exchange)                                                                                    \
    X(waiting)                                                                                     \
    X(pins)                                                                                        \
    X(turns)                                                                                       \
    X(autoload)                                                                                    \
    X(scanners)                                                                                    \
    X(tokenizer)                                                                                   \
    X(includes)                                                                                    \
    X(callbacks)                                                                                   \
    X(file_locks)                                                                                  \
    X(backtrace)                                                                                   \
    X(makers)                                                                                      \
    X(stand_ins)                                                                                   \
    X(tracking)                                                                                    \
    X(leftovers)                                                                                   \
    X(garbage)                                                                                     \
    X(due_collection)                                                                              \
    X(user_streams)                                                                                \
    X(pacing)                                                                                      \
    X(boundary)                                                                                    \
    X(guard)                                                                                       \
    X(notices)                                                                                     \
    X(request_cancel)                                                                              \
    X(memory_limit)                                                                                \
    X(time_limit)                                                                                  \
    X(fiber_stack)                                                                                 \
    X(ext_soap_faults)                                                                             \
    X(ext_phar_archives)                                                                           \
    X(ext_phar_web)                                                                                \
    X(server_error_handler)                                                                        \
    X(env_variable)                                                                                \
    X(ini_effects)                                                                                 \
    X(base_directory)                                                                              \
    X(ini)                                                                                         \
    X(ini_functions)                                                                               \
    X(last_answer)                                                                                 \
    X(fatal)                                                                                       \
    X(waits)
#else
#define SERVE_FEATURES(X)
#endif

#define DECLARE_FEATURE(name) extern const php_scope_feature php_scope_##name##_feature;
#define LIST_FEATURE(name) &php_scope_##name##_feature,
#pragma GCC visibility push(hidden)
BASE_FEATURES(DECLARE_FEATURE)
SERVE_FEATURES(DECLARE_FEATURE)
#pragma GCC visibility pop
static const php_scope_feature *const base_features[] = {BASE_FEATURES(LIST_FEATURE) NULL};
static const php_scope_feature *const serve_features[] = {SERVE_FEATURES(LIST_FEATURE) NULL};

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
#if PHP_SCOPE_SERVE
    PHP_INI_ENTRY("scope.blocking_timeout", "10", PHP_INI_ALL, NULL)
#endif
    PHP_INI_ENTRY_EX("scope.locale_timezone", "1", PHP_INI_SYSTEM, NULL, zend_ini_boolean_displayer_cb)
    PHP_INI_ENTRY("scope.fiber_capture", "construct", PHP_INI_SYSTEM, check_fiber_capture)
PHP_INI_END()
/* clang-format on */

static PHP_MINIT_FUNCTION(scope)
{
    if (type != MODULE_PERSISTENT) {
        zend_error(E_CORE_WARNING, "The scope extension cannot be loaded by dl(): use php.ini");
        return FAILURE;
    }
    /* fpm_php_apply_defines_ex() starts it after the engine, and in only some of the processes that
     * share opcache's memory. */
    if (php_get_module_initialized()) {
        zend_error(E_CORE_WARNING, "The scope extension cannot be loaded by a pool: use php.ini");
        return FAILURE;
    }
    REGISTER_INI_ENTRIES();
    bool started = php_scope_layer_start(&php_scope_base_layer, base_features);
#if PHP_SCOPE_SERVE
    started = started && php_scope_layer_start(&php_scope_serve_layer, serve_features);
#endif
    return started ? SUCCESS : FAILURE;
}

/* The settings are left to zend_ini_shutdown(): unregistering them would search every entry. */
static PHP_MSHUTDOWN_FUNCTION(scope)
{
    (void)type, (void)module_number;
    php_scope_features_call_reversed(offsetof(php_scope_feature, shutdown));
    php_scope_features_free();
    return SUCCESS;
}

static PHP_RINIT_FUNCTION(scope)
{
    (void)type, (void)module_number;
    php_scope_features_call(offsetof(php_scope_feature, activate));
    return SUCCESS;
}

static PHP_RSHUTDOWN_FUNCTION(scope)
{
    (void)type, (void)module_number;
    if (php_scope_in_use) {
        php_scope_recover();
        php_scope_finalize_all();
    }
    php_scope_features_call_reversed(offsetof(php_scope_feature, deactivate));
    return SUCCESS;
}

static ZEND_MODULE_POST_ZEND_DEACTIVATE_D(scope)
{
    php_scope_features_call(offsetof(php_scope_feature, post_deactivate));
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
    php_scope_features_call(offsetof(php_scope_feature, describe));
    php_info_print_table_end();
    smart_str_free(&names);
    DISPLAY_INI_ENTRIES();
}

static const char *const required_modules[] = {"date", "pcre", "random", "reflection", "standard"};

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* These modules start before this one, and end their requests after it. */
static zend_module_dep
    dependencies[COUNT(required_modules) + COUNT(base_features) + COUNT(serve_features)];

static zend_module_dep *depend_on(zend_module_dep *next, const php_scope_feature *const *features)
{
    for (; *features; features++) {
        if ((*features)->module) {
            *next++ = (zend_module_dep){.name = (*features)->module, .type = MODULE_DEP_OPTIONAL};
        }
    }
    return next;
}

zend_module_entry scope_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    NULL,
    dependencies,
    "scope",
    NULL,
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

ZEND_DLEXPORT zend_module_entry *get_module(void)
{
    zend_module_dep *next = dependencies;
    for (size_t i = 0; i < COUNT(required_modules); i++) {
        *next++ = (zend_module_dep){.name = required_modules[i], .type = MODULE_DEP_REQUIRED};
    }
    depend_on(depend_on(next, base_features), serve_features);
    php_scope_declare_thread_copies(&scope_module_entry);
    return &scope_module_entry;
}
