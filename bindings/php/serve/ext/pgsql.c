/* The ways into ext/pgsql, and its default connection. */
#include "../../engine/private/pgsql.h"
#include "connections.h"

/* php_pgsql_do_connect() gives those who connect with the same string and flags the same
 * connection, and ignores the bits of the flags from this one on. */
enum { REQUEST_SHIFT = 8, FORCE_NEW = 1 << 1 };

typedef struct default_link {
    zend_object *link;
} default_link;

static zif_handler engine_pg_close;
static zif_handler engine_pg_connect;
static zif_handler engine_pg_pconnect;

static void copy(void *state, const void *origin)
{
    (void)origin;
    zend_object *link = ((default_link *)state)->link;
    if (link) {
        GC_ADDREF(link);
    }
}

static void destroy(void *state)
{
    php_scope_release_object(&((default_link *)state)->link);
}

static const php_scope_request_state kind = {
    .size = sizeof(default_link),
    .copy = copy,
    .destroy = destroy,
    .ends_with_request = true,
};

static void *connection_of(const zend_object *link)
{
    return ((const engine_pgsql_link *)((const char *)link - link->handlers->offset))->connection;
}

static ZEND_NAMED_FUNCTION(wrap_pg_close)
{
    const engine_pgsql_globals *globals = php_scope_module_globals(php_scope_module("pgsql"));
    const zval *given = ZEND_NUM_ARGS() ? ZEND_CALL_ARG(execute_data, 1) : NULL;
    zend_object *link =
        given && Z_TYPE_P(given) == IS_OBJECT ? Z_OBJ_P(given) : globals->default_link;
    php_scope_claim_state(&kind);
    if (link) {
        GC_ADDREF(link);
    }
    engine_pg_close(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    /* Given no link, it only drops the default one. */
    if (link && link->ce == php_scope_find_class("pgsql\\connection") && !connection_of(link)) {
        php_scope_note_referrer(link, NULL);
    }
    php_scope_release_object(&link);
}

static void start_names(void *state, const void *origin)
{
    (void)origin;
    engine_pgsql_names *own = state;
    zend_hash_init(&own->types, 0, NULL, own->types.pDestructor, false);
    zend_hash_init(&own->tables, 0, NULL, own->tables.pDestructor, false);
}

static void destroy_names(void *state)
{
    engine_pgsql_names *own = state;
    zend_hash_destroy(&own->types);
    zend_hash_destroy(&own->tables);
}

/* An OID means something else in another request's database. */
static const php_scope_request_state names = {
    .size = sizeof(engine_pgsql_names),
    .copy = start_names,
    .destroy = destroy_names,
    .is_not_inherited = true,
};

#define SETTERS(X) X(pg_field_table, names) X(pg_field_type, names)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

/* By the name that php_pgsql_do_connect() gives it. */
static void lend_connection(const zend_string *target, zend_long flags)
{
    smart_str name = {0};
    smart_str_appends(&name, "pgsql");
    smart_str_append(&name, target);
    smart_str_append_printf(&name, "_" ZEND_LONG_FMT, flags & ~FORCE_NEW);
    php_scope_lend_connection(name.s);
    smart_str_free(&name);
}

static void connect_apart(INTERNAL_FUNCTION_PARAMETERS, zif_handler connect, bool is_persistent)
{
    php_scope_request *request = php_scope_current_request;
    zval arguments[2];
    zend_string *target = NULL;
    zend_long flags = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "S|l", &target, &flags) != SUCCESS) {
        RETURN_THROWS();
    }
    php_scope_claim_state(&kind);
    if (request && is_persistent) {
        lend_connection(target, flags);
    }
    if (!request || is_persistent || flags >> REQUEST_SHIFT) {
        connect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        if (request && is_persistent && Z_TYPE_P(return_value) == IS_OBJECT) {
            php_scope_note_referrer(Z_OBJ_P(return_value), connection_of(Z_OBJ_P(return_value)));
        }
        return;
    }
    ZVAL_STR(&arguments[0], target);
    ZVAL_LONG(&arguments[1], flags | (zend_long)(request->number << REQUEST_SHIFT));
    zend_call_known_function(EX(func), NULL, NULL, return_value, 2, arguments, NULL);
}

static ZEND_NAMED_FUNCTION(wrap_pg_connect)
{
    connect_apart(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_pg_connect, false);
}

static ZEND_NAMED_FUNCTION(wrap_pg_pconnect)
{
    connect_apart(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_pg_pconnect,
                  php_scope_is_on(php_scope_ini_entry("pgsql.allow_persistent")->value));
}

static void add_state(void)
{
    engine_pgsql_globals *globals = php_scope_module_globals(php_scope_module("pgsql"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(default_link, globals->default_link);
    engine_pgsql_names *live_names = php_scope_probe_pgsql_names();
    if (!live_names) {
        php_scope_serve_layer.mismatch = "zend_pgsql_globals";
        return;
    }
    php_scope_add_request_state(&names);
    PHP_SCOPE_MOVE_ALL(engine_pgsql_names, *live_names);
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "pg_close", wrap_pg_close, &engine_pg_close);

    SETTERS(PHP_SCOPE_WRAP_SETTER)
    php_scope_wrap(NULL, "pg_connect", wrap_pg_connect, &engine_pg_connect);
    php_scope_wrap(NULL, "pg_pconnect", wrap_pg_pconnect, &engine_pg_pconnect);
    return true;
}

/* A link that a fatal error left in the middle of a call is never freed. Its name would stay in
 * this table, which outlives the script's memory. */
static void forget_links(void)
{
    engine_pgsql_names *live_names = php_scope_probe_pgsql_names();
    if (live_names) {
        zend_hash_clean(php_scope_pgsql_links(live_names));
    }
}

const php_scope_feature php_scope_ext_pgsql_feature = {
    .module = "pgsql",
    .probe = php_scope_probe_pgsql,
    .startup = wrap_functions,
    .first_use = add_state,
    .post_deactivate = forget_links,
};
