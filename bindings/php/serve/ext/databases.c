/* The ways into PDO, ext/mysqli and ext/pgsql, and what they remember outside their connections. */
#include "connections.h"

/* The end of zend_mysqli_globals. */
typedef struct mysqli_globals_end {
    zend_long error_number;
    char *error_message;
    zend_long report_mode;
    bool rolls_back_when_cached;
} mysqli_globals_end;

/* The start of zend_pgsql_globals. */
typedef struct pgsql_globals_start {
    zend_long counts[4];
#if PHP_VERSION_ID < 80500
    int before[2];
#endif
    zend_long resets_persistent;
#if PHP_VERSION_ID < 80500
    int logs_notices;
#endif
    zend_object *default_link;
} pgsql_globals_start;

/* ext/pgsql gives those who connect with the same string and flags the same connection, and
 * ignores these bits of the flags. */
enum { PGSQL_REQUEST_SHIFT = 8 };

#define SETTERS(X)                                                                                 \
    X(mysqli_report, PHP_SCOPE_PIECE(MYSQLI_REPORTING))                                            \
    X(pg_close, PHP_SCOPE_PIECE(PGSQL_LINK))
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static zif_handler engine_pg_connect;
static zif_handler engine_pg_pconnect;
static zif_handler engine_pdo_construct;
static zif_handler engine_pdo_connect;
static zend_object_handlers driver_handlers;
static zend_object_write_property_t engine_write_driver;
static zend_object *(*engine_create_driver)(zend_class_entry *ce);

static void release_mysqli_error(void *state)
{
    char *message = ((mysqli_globals_end *)state)->error_message;
    if (message) {
        efree(message);
    }
}

/* mysqli_driver::$report_mode is mysqli_report() by another name. */
static zval *write_driver(zend_object *driver, zend_string *name, zval *value, void **cache)
{
    php_scope_own_pieces(PHP_SCOPE_PIECE(MYSQLI_REPORTING));
    return engine_write_driver(driver, name, value, cache);
}

static zend_object *create_driver(zend_class_entry *ce)
{
    zend_object *driver = engine_create_driver(ce);
    driver->handlers = &driver_handlers;
    return driver;
}

static bool learn_driver_handlers(zend_object *sample)
{
    driver_handlers = *sample->handlers;
    engine_write_driver = driver_handlers.write_property;
    driver_handlers.write_property = write_driver;
    return true;
}

static ZEND_NAMED_FUNCTION(wrap_pdo_construct)
{
    php_scope_lend_on_demand();
    engine_pdo_construct(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_pdo_connect)
{
    php_scope_lend_on_demand();
    engine_pdo_connect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void separate_link(void *state)
{
    if (*(zend_object **)state) {
        GC_ADDREF(*(zend_object **)state);
    }
}

static void release_link(void *state)
{
    php_scope_release_object(state);
}

static void connect_apart(INTERNAL_FUNCTION_PARAMETERS, zif_handler connect)
{
    php_scope_request *request = php_scope_current_request;
    zval arguments[2];
    zend_string *target = NULL;
    zend_long flags = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S|l", &target, &flags) != SUCCESS) {
        RETURN_THROWS();
    }
    php_scope_own_pieces(PHP_SCOPE_PIECE(PGSQL_LINK));
    if (!request || flags >> PGSQL_REQUEST_SHIFT) {
        connect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    ZVAL_STR(&arguments[0], target);
    ZVAL_LONG(&arguments[1], flags | (zend_long)(request->number << PGSQL_REQUEST_SHIFT));
    zend_call_known_function(EX(func), NULL, NULL, return_value, 2, arguments, NULL);
}

static ZEND_NAMED_FUNCTION(wrap_pg_connect)
{
    connect_apart(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_pg_connect);
}

static ZEND_NAMED_FUNCTION(wrap_pg_pconnect)
{
    if (!php_scope_is_on(php_scope_ini_entry("pgsql.allow_persistent")->value)) {
        connect_apart(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_pg_pconnect);
        return;
    }
    php_scope_own_pieces(PHP_SCOPE_PIECE(PGSQL_LINK));
    php_scope_lend_on_demand();
    engine_pg_pconnect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void describe_pieces(void)
{
    const zend_ini_entry *rollback = php_scope_ini_entry("mysqli.rollback_on_cached_plink");
    if (rollback) {
        char *last_field = php_scope_ini_target(rollback);
        mysqli_globals_end *mysqli =
            (void *)(last_field - offsetof(mysqli_globals_end, rolls_back_when_cached));
        PHP_SCOPE_DESCRIBE(MYSQLI_ERROR,
                           PHP_SCOPE_FIELDS(mysqli->error_number, mysqli->error_message),
                           .release = release_mysqli_error);
        PHP_SCOPE_DESCRIBE(MYSQLI_REPORTING, PHP_SCOPE_FIELD(mysqli->report_mode));
        php_scope_watched.mysqli_error = &mysqli->error_number;
        /* ext/mysqli lends its persistent connections by itself. */
        mysqli->rolls_back_when_cached = true;
    }
    if (php_scope_module("pgsql")) {
        pgsql_globals_start *pgsql = php_scope_module_globals(php_scope_module("pgsql"));
        PHP_SCOPE_DESCRIBE(PGSQL_LINK, PHP_SCOPE_POINTER(pgsql->default_link),
                           .separate = separate_link, .release = release_link,
                           .ends_with_request = true);
    }
}

/* A driver's subclass that is registered already has copies of the methods. */
static void wrap_pdo(const zend_class_entry *pdo)
{
    zend_class_entry *ce = NULL;
    ZEND_HASH_FOREACH_PTR (CG(class_table), ce) {
        if (ce == pdo || ce->parent == pdo) {
            php_scope_wrap(ce, "__construct", wrap_pdo_construct, &engine_pdo_construct);
            php_scope_wrap(ce, "connect", wrap_pdo_connect, &engine_pdo_connect);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static bool wrap_setters(void)
{
    const zend_ini_entry *rollback = php_scope_ini_entry("mysqli.rollback_on_cached_plink");
    if (rollback && !php_scope_ini_is_at(rollback, php_scope_module("mysqli")->globals_size -
                                                       sizeof(zend_long))) {
        return php_scope_refuse("zend_mysqli_globals");
    }
    const zend_ini_entry *reset = php_scope_ini_entry("pgsql.auto_reset_persistent");
    if (reset && !php_scope_ini_is_at(reset, offsetof(pgsql_globals_start, resets_persistent))) {
        return php_scope_refuse("zend_pgsql_globals");
    }
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    php_scope_wrap(NULL, "pg_connect", wrap_pg_connect, &engine_pg_connect);
    php_scope_wrap(NULL, "pg_pconnect", wrap_pg_pconnect, &engine_pg_pconnect);
    zend_class_entry *driver = php_scope_find_class("mysqli_driver");
    if (driver && php_scope_inspect_instance(driver, learn_driver_handlers)) {
        engine_create_driver = driver->create_object;
        driver->create_object = create_driver;
    }
    if (php_scope_module("pdo")) {
        wrap_pdo(php_scope_find_class("pdo"));
    }
    return true;
}

const php_scope_feature php_scope_hidden_databases_feature = {
    .startup = wrap_setters,
    .first_use = describe_pieces,
};
