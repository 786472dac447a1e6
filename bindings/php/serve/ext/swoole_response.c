/* What every request of Swoole's HTTP server passes through. The status and the headers go to
 * Swoole's response (swoole_http_response.cc), and a short body is held for it. That runs no PHP
 * code, and so needs no change of scope. The adapter's subclass does the rest. */
#include "swoole_response.h"

#include "../client/exchange.h"
#include "../serve.h"
#include "swoole_variables.h"

#include "zend_closures.h"
#include "zend_interfaces.h"

#include "swoole_response_arginfo.h"

/* In the order of the stub. */
enum { SERVER, REQUEST, RESPONSE, STATUS, HELD, IS_STREAMING, IS_OVER };
enum { STATUS_OK = 200, MOST_HELD = 1 << 16 };

static struct {
    zend_string *header, *server, *get, *request_method, *query_string, *server_protocol;
    zend_string *type, *length, *connection;
} names;

static PHP_SCOPE_PER_THREAD struct {
    zend_array *lines;
    zend_array *fields;
} last;
#define last PHP_SCOPE_THREAD_COPY(last)

/* Where the engine found Swoole's members, as an instruction's run-time cache holds it. */
static PHP_SCOPE_PER_THREAD struct {
    void *response_header[3], *header[3], *server[3], *get[3];
    const zend_class_entry *response_class;
    zend_function *end;
} places;
#define places PHP_SCOPE_THREAD_COPY(places)

static zval *property(zend_object *self, int number)
{
    zval *value = OBJ_PROP_NUM(self, number);
    return Z_ISREF_P(value) ? Z_REFVAL_P(value) : value;
}

/* One of the arrays of Swoole's request, or NULL. */
static zend_array *request_part(zend_object *self, zend_string *name, void **place)
{
    zval *request = property(self, REQUEST);
    zval unused;
    const zval *part =
        Z_TYPE_P(request) == IS_OBJECT
            ? Z_OBJ_HT_P(request)->read_property(Z_OBJ_P(request), name, BP_VAR_IS, place, &unused)
            : request;
    return Z_TYPE_P(part) == IS_ARRAY ? Z_ARR_P(part) : NULL;
}

static const zend_string *server_text(zend_object *self, zend_string *key)
{
    const zend_array *server = request_part(self, names.server, places.server);
    const zval *value = server ? zend_hash_find_known_hash(server, key) : NULL;
    return value && Z_TYPE_P(value) == IS_STRING ? Z_STR_P(value) : NULL;
}

static bool is_head(zend_object *self)
{
    const zend_string *method = server_text(self, names.request_method);
    return method && zend_string_equals_literal(method, "HEAD");
}

static bool is_http2(zend_object *self)
{
    const zend_string *protocol = server_text(self, names.server_protocol);
    return protocol && zend_string_equals_literal(protocol, "HTTP/2");
}

/* http_request_on_url() has parsed it, whatever the settings. */
static zend_array *parsed_query(zend_object *self, const zend_string *query)
{
    return query == server_text(self, names.query_string)
               ? request_part(self, names.get, places.get)
               : NULL;
}

static bool is_named(const char *name, size_t length, const char *other, size_t other_length)
{
    return length == other_length && zend_binary_strcasecmp(name, length, other, length) == 0;
}

/* NULL for a line that Swoole must not get. */
static zend_string *field_name(const char *name, size_t length)
{
    zend_string *const known[] = {names.type, names.length, names.connection};
    for (size_t i = 0; i < sizeof(known) / sizeof(known[0]); i++) {
        if (is_named(name, length, ZSTR_VAL(known[i]), ZSTR_LEN(known[i]))) {
            return known[i];
        }
    }
    return !length || is_named(name, length, ZEND_STRL("Transfer-Encoding")) ||
                   is_named(name, length, ZEND_STRL("Keep-Alive"))
               ? NULL
               : zend_string_init(name, length, false);
}

/* Swoole takes a repeated header as a list. */
static void add_field(zend_array *fields, zend_string *name, zend_string *value)
{
    zval *field = zend_hash_lookup(fields, name);
    if (Z_TYPE_P(field) == IS_NULL) {
        ZVAL_STR(field, value);
    } else {
        convert_to_array(field);
        add_next_index_str(field, value);
    }
}

static void add_line(zend_array *fields, const zend_string *line)
{
    const char *colon = memchr(ZSTR_VAL(line), ':', ZSTR_LEN(line));
    zend_string *name = colon ? field_name(ZSTR_VAL(line), (size_t)(colon - ZSTR_VAL(line))) : NULL;
    if (name) {
        const char *value = colon + 1;
        while (*value == ' ' || *value == '\t') {
            value++;
        }
        size_t length = ZSTR_LEN(line) - (size_t)(value - ZSTR_VAL(line));
        add_field(fields, name, zend_string_init(value, length, false));
        zend_string_release_ex(name, false);
    }
}

static zend_array *fields_of(zend_array *lines)
{
    zend_array *fields = zend_new_array(zend_hash_num_elements(lines) + 1);
    const zval *line = NULL;
    ZEND_HASH_FOREACH_VAL (lines, line) {
        if (Z_TYPE_P(line) == IS_STRING) {
            add_line(fields, Z_STR_P(line));
        }
    }
    ZEND_HASH_FOREACH_END();
    /* An empty one keeps build_header() from adding its own. */
    zval empty;
    ZVAL_EMPTY_STRING(&empty);
    zend_hash_add(fields, names.type, &empty);
    return fields;
}

static void forget_fields(void)
{
    php_scope_release_array(&last.lines);
    php_scope_release_array(&last.fields);
}

/* serve() gives responses with the same headers the same array. */
static zend_array *share_fields(zend_array *lines)
{
    if (lines != last.lines) {
        zend_array *fields = fields_of(lines);
        forget_fields();
        GC_ADDREF(lines);
        last.lines = lines;
        last.fields = fields;
    }
    GC_ADDREF(last.fields);
    return last.fields;
}

/* Takes `given`. */
static void start(zend_object *self, zend_long status, zend_array *given)
{
    zval fields;
    ZVAL_ARR(&fields, given);
    /* Swoole frames the body. */
    if (zend_hash_find_known_hash(Z_ARR(fields), names.length) && !is_head(self)) {
        SEPARATE_ARRAY(&fields);
        zend_hash_del(Z_ARR(fields), names.length);
    }
    /* A client takes it for a broken response (RFC 9113, 8.2.2). */
    if (zend_hash_find_known_hash(Z_ARR(fields), names.connection) && is_http2(self)) {
        SEPARATE_ARRAY(&fields);
        zend_hash_del(Z_ARR(fields), names.connection);
    }
    zval *response = property(self, RESPONSE);
    if (Z_TYPE_P(response) == IS_OBJECT) {
        Z_OBJ_HT_P(response)->write_property(Z_OBJ_P(response), names.header, &fields,
                                             places.response_header);
    }
    zval_ptr_dtor_nogc(&fields);

    zval *noted = property(self, STATUS);
    ZVAL_LONG(noted, status);
    response = property(self, RESPONSE);
    if (status != STATUS_OK && Z_TYPE_P(response) == IS_OBJECT) {
        zend_call_method_with_1_params(Z_OBJ_P(response), NULL, NULL, "status", NULL, noted);
    }
}

static bool hold(zend_object *exchange, int status, zend_array *headers, zend_string *bytes)
{
    zval *held = property(exchange, HELD);
    if (Z_TYPE_P(property(exchange, IS_STREAMING)) != IS_FALSE || Z_TYPE_P(held) != IS_STRING ||
        (bytes && Z_STRLEN_P(held) + ZSTR_LEN(bytes) >= MOST_HELD)) {
        return false;
    }
    if (bytes) {
        zval more;
        ZVAL_STR(&more, bytes);
        concat_function(held, held, &more);
    }
    if (headers) {
        start(exchange, status, share_fields(headers));
    }
    return true;
}

static void construct(zend_object *self, zend_object *const parts[RESPONSE + 1])
{
    for (int i = SERVER; i <= RESPONSE; i++) {
        zval *part = OBJ_PROP_NUM(self, i);
        if (Z_ISUNDEF_P(part)) {
            ZVAL_OBJ_COPY(part, parts[i]);
        }
    }
}

ZEND_METHOD(Scope_SwooleResponse, __construct)
{
    zend_object *parts[RESPONSE + 1];
    ZEND_PARSE_PARAMETERS_START(3, 3)
    Z_PARAM_OBJ(parts[SERVER])
    Z_PARAM_OBJ(parts[REQUEST])
    Z_PARAM_OBJ(parts[RESPONSE])
    ZEND_PARSE_PARAMETERS_END();

    construct(Z_OBJ_P(ZEND_THIS), parts);
}

static zend_array *or_empty(zend_array *array)
{
    return array ? array : (zend_array *)&zend_empty_array;
}

static bool is_simply_held(zend_object *self)
{
    const zval *status = property(self, STATUS);
    return !EG(exception) && Z_TYPE_P(status) == IS_LONG && Z_LVAL_P(status) == STATUS_OK &&
           Z_TYPE_P(property(self, HELD)) == IS_STRING &&
           Z_TYPE_P(property(self, IS_STREAMING)) == IS_FALSE &&
           Z_TYPE_P(property(self, IS_OVER)) == IS_FALSE;
}

static zend_function *end_method_of(const zend_class_entry *class)
{
    if (UNEXPECTED(class != places.response_class)) {
        places.response_class = class;
        places.end = zend_hash_str_find_ptr(&class->function_table, ZEND_STRL("end"));
    }
    return places.end;
}

static void end_response(zend_object *self, zend_object *response)
{
    zend_function *end = end_method_of(response->ce);
    if (EXPECTED(end && is_simply_held(self))) {
        zend_call_known_instance_method_with_1_params(end, response, NULL, property(self, HELD));
    } else if (!EG(exception) || instanceof_function(EG(exception)->ce, zend_ce_throwable)) {
        zval error;
        ZVAL_NULL(&error);
        if (EG(exception)) {
            ZVAL_OBJ(&error, php_scope_take_exception());
        }
        zend_call_method_with_1_params(self, NULL, NULL, "conclude", NULL, &error);
        zval_ptr_dtor(&error);
    }
}

void php_scope_answer_swoole(zend_execute_data *frame, zend_class_entry *class,
                             const php_scope_swoole_answer *given)
{
    zval exchange;
    if (object_init_ex(&exchange, class) != SUCCESS) {
        return;
    }
    zend_object *self = Z_OBJ(exchange);
    construct(self, (zend_object *const[]){given->server, given->request, given->response});
    zend_array *server = or_empty(request_part(self, names.server, places.server));
    zend_array *headers = or_empty(request_part(self, names.header, places.header));
    zend_array *variables = php_scope_swoole_variables(server, headers, given->variables);
    if (!EG(exception)) {
        php_scope_serve(frame, given->handler, variables, self, given->instance);
    }
    end_response(self, given->response);
    zend_array_release(variables);
    OBJ_RELEASE(self);
}

ZEND_METHOD(Scope_SwooleResponse, answer)
{
    php_scope_swoole_answer given = {0};
    ZEND_PARSE_PARAMETERS_START(5, 6)
    Z_PARAM_OBJ_OF_CLASS(given.handler, zend_ce_closure)
    Z_PARAM_ARRAY_HT(given.variables)
    Z_PARAM_OBJ(given.server)
    Z_PARAM_OBJ(given.request)
    Z_PARAM_OBJ(given.response)
    Z_PARAM_OPTIONAL
    Z_PARAM_OBJ_OF_CLASS_OR_NULL(given.instance, php_scope_host.ce)
    ZEND_PARSE_PARAMETERS_END();

    php_scope_answer_swoole(execute_data, zend_get_called_scope(execute_data), &given);
}

ZEND_METHOD(Scope_SwooleResponse, start)
{
    zend_long status = 0;
    zend_array *headers = NULL;
    ZEND_PARSE_PARAMETERS_START(2, 2)
    Z_PARAM_LONG(status)
    Z_PARAM_ARRAY_HT(headers)
    ZEND_PARSE_PARAMETERS_END();

    start(Z_OBJ_P(ZEND_THIS), status, fields_of(headers));
}

static bool declare(void)
{
#define INTERN(text) zend_string_init_interned(ZEND_STRL(text), true)
    names.header = INTERN("header");
    names.server = INTERN("server");
    names.get = INTERN("get");
    names.request_method = INTERN("request_method");
    names.query_string = INTERN("query_string");
    names.server_protocol = INTERN("server_protocol");
    names.connection = INTERN("Connection");
    names.type = INTERN("Content-Type");
    names.length = INTERN("Content-Length");
    php_scope_native = (php_scope_native_exchange){
        register_class_Scope_SwooleResponse(php_scope_find_class("scope\\exchange")), hold,
        parsed_query};
    return true;
}

static void forget_all(void)
{
    forget_fields();
    memset(&places, 0, sizeof(places));
}

const php_scope_feature php_scope_swoole_response_feature = {
    .module = "swoole",
    .startup = declare,
    .post_deactivate = forget_all,
};
