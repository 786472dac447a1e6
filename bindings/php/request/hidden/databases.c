/* What ext/mysqli and ext/pgsql remember outside their connections. */
#include "hidden.h"

/* The end of zend_mysqli_globals. */
typedef struct mysqli_globals_end {
    zend_long error_number;
    char *error_message;
    zend_long report_mode;
    bool rolls_back_when_cached;
} mysqli_globals_end;

/* ext/pgsql gives those who connect with the same string and flags the same connection, and
 * ignores these bits of the flags. */
enum { PGSQL_REQUEST_SHIFT = 8 };

#define SETTERS(X)                                                                                 \
    X(mysqli_report, PHP_SCOPE_PIECE(MYSQLI_REPORTING))                                            \
    X(pg_close, PHP_SCOPE_PIECE(PGSQL_LINK))                                                       \
    X(pg_pconnect, PHP_SCOPE_PIECE(PGSQL_LINK))
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static zif_handler engine_pg_connect;

static void release_mysqli_error(void *state)
{
    char *message = ((mysqli_globals_end *)state)->error_message;
    if (message) {
        efree(message);
    }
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

static ZEND_NAMED_FUNCTION(wrap_pg_connect)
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
        engine_pg_connect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    ZVAL_STR(&arguments[0], target);
    ZVAL_LONG(&arguments[1], flags | (zend_long)(request->number << PGSQL_REQUEST_SHIFT));
    zend_call_known_function(EX(func), NULL, NULL, return_value, 2, arguments, NULL);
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
    const zend_ini_entry *log = php_scope_ini_entry("pgsql.log_notice");
    if (log) {
        /* The default link is the next field. */
        uintptr_t field = (uintptr_t)php_scope_ini_target(log);
        size_t distance = sizeof(void *) - field % sizeof(void *);
        PHP_SCOPE_DESCRIBE(PGSQL_LINK, .live = (char *)php_scope_ini_target(log) + distance,
                           .size = sizeof(void *), .separate = separate_link,
                           .release = release_link, .ends_with_request = true);
    }
}

static bool wrap_setters(void)
{
    const zend_ini_entry *rollback = php_scope_ini_entry("mysqli.rollback_on_cached_plink");
    if (rollback && !php_scope_ini_is_at(rollback, php_scope_module("mysqli")->globals_size -
                                                       sizeof(zend_long))) {
        return php_scope_refuse("zend_mysqli_globals");
    }
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    php_scope_wrap(NULL, "pg_connect", wrap_pg_connect, &engine_pg_connect);
    return true;
}

const php_scope_part php_scope_hidden_databases_part = {
    .startup = wrap_setters,
    .first_request = describe_pieces,
};
