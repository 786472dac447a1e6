/* $_SERVER and $_REQUEST, which need no parsing. PHP's own functions for them hash each name and
 * copy each element anew, which would be a tenth of a small request. */
#include "sapi.h"

#include "ext/standard/php_array.h"
#include "php_variables.h"

enum { SOURCE_COUNT = 3 };

/* From `variables_order` and `request_order`, which a running script cannot change. */
static PHP_SCOPE_PER_THREAD struct {
    bool fills_server;
    int sources[SOURCE_COUNT]; /* of $_REQUEST, as indexes in PG(http_globals) */
    int source_count;
} order;
#define order PHP_SCOPE_THREAD_COPY(order)

/* ---- $_SERVER, as php_auto_globals_create_server() makes it ---- */

#define NAME(name) php_scope_variable_names.name

static void set_text(zend_array *server, zend_string *name, const char *text)
{
    if (text) {
        zval value;
        ZVAL_STRING(&value, text);
        zend_hash_update(server, name, &value);
    }
}

/* As a SAPI does. */
static void add_php_self(zend_array *server, const php_scope_request *request)
{
    const zval *script = PHP_SCOPE_VARIABLE(request, SCRIPT_NAME);
    if (!script || PHP_SCOPE_VARIABLE(request, PHP_SELF)) {
        return;
    }
    const zval *path = PHP_SCOPE_VARIABLE(request, PATH_INFO);
    zval self;
    if (path) {
        ZVAL_STR(&self, zend_string_concat2(Z_STRVAL_P(script), Z_STRLEN_P(script),
                                            Z_STRVAL_P(path), Z_STRLEN_P(path)));
    } else {
        ZVAL_COPY(&self, script);
    }
    zend_hash_add_new(server, NAME(PHP_SELF), &self);
}

static void add_credentials(zend_array *server)
{
    set_text(server, NAME(PHP_AUTH_USER), SG(request_info).auth_user);
    set_text(server, NAME(PHP_AUTH_PW), SG(request_info).auth_password);
    set_text(server, NAME(PHP_AUTH_DIGEST), SG(request_info).auth_digest);
}

static void add_time(zend_array *server)
{
    double now = sapi_get_request_time();
    zval time;
    ZVAL_DOUBLE(&time, now);
    zend_hash_update(server, NAME(REQUEST_TIME_FLOAT), &time);
    ZVAL_LONG(&time, zend_dval_to_lval(now));
    zend_hash_update(server, NAME(REQUEST_TIME), &time);
}

static void add_arguments(zval *server)
{
    if (php_scope_is_on(php_scope_pinned_entries[PHP_SCOPE_REGISTER_ARGC_ARGV]->value)) {
        php_scope_deprecate_argv_from_query();
        php_build_argv(SG(request_info).query_string, server);
    }
}

/* A client's Proxy header must not pass for the setting: see check_http_proxy(). */
static void distrust_proxy(zend_array *server)
{
    if (UNEXPECTED(PHP_SCOPE_FIND_VARIABLE(server, HTTP_PROXY))) {
        const char *setting = getenv("HTTP_PROXY");
        if (setting) {
            set_text(server, NAME(HTTP_PROXY), setting);
        } else {
            zend_hash_del(server, NAME(HTTP_PROXY));
        }
    }
}

static void build_server(const php_scope_request *request)
{
    zval *input = &PG(http_globals)[TRACK_VARS_SERVER];
    zend_array *server =
        order.fills_server ? php_scope_copy_map(request->variables) : zend_new_array(0);
    zval_ptr_dtor_nogc(input);
    ZVAL_ARR(input, server);
    if (order.fills_server) {
        add_php_self(server, request);
        add_credentials(server);
        add_time(server);
        distrust_proxy(server);
        add_arguments(input);
    }
    GC_ADDREF(server);
    zend_hash_update(&EG(symbol_table), ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER), input);
    /* phar_mung_server_vars() writes to it. */
    HT_ALLOW_COW_VIOLATION(server);
}

/* ---- $_REQUEST, as php_auto_globals_create_request() makes it ---- */

static void build_request(void)
{
    zval *filled[SOURCE_COUNT];
    int count = 0;
    uint32_t size = 0;
    for (int i = 0; i < order.source_count; i++) {
        zval *source = &PG(http_globals)[order.sources[i]];
        if (zend_hash_num_elements(Z_ARR_P(source))) {
            filled[count++] = source;
            size += zend_hash_num_elements(Z_ARR_P(source));
        }
    }
    if (!count) {
        return;
    }
    zval merged;
    if (count == 1) {
        ZVAL_COPY(&merged, filled[0]);
    } else {
        array_init_size(&merged, size);
        for (int i = 0; i < count; i++) {
            php_array_replace_recursive(Z_ARR(merged), Z_ARR_P(filled[i]));
        }
    }
    zend_hash_update(&EG(symbol_table), ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_REQUEST), &merged);
}

void php_scope_build_derived_variables(const php_scope_request *request)
{
    build_server(request);
    build_request();
}

/* A letter counts only the first time. */
static void add_source(int source)
{
    for (int i = 0; i < order.source_count; i++) {
        if (order.sources[i] == source) {
            return;
        }
    }
    order.sources[order.source_count++] = source;
}

static void read_order(void)
{
    order.fills_server = PG(variables_order) && strpbrk(PG(variables_order), "Ss");
    order.source_count = 0;
    const char *letters = PG(request_order) ? PG(request_order) : PG(variables_order);
    for (; letters && *letters; letters++) {
        if (strchr("Gg", *letters)) {
            add_source(TRACK_VARS_GET);
        } else if (strchr("Pp", *letters)) {
            add_source(TRACK_VARS_POST);
        } else if (strchr("Cc", *letters)) {
            add_source(TRACK_VARS_COOKIE);
        }
    }
}

const php_scope_feature php_scope_derived_variables_feature = {.first_use = read_order};
