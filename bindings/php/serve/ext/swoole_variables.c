/* The keys are those of swoole_http_request.cc. */
#include "swoole_variables.h"

#include "../../engine/feature.h"
#include "../header_variables.h"

/* X(variable, Swoole's key, its value without that key) */
#define VARIABLES(X)                                                                               \
    X(SERVER_PROTOCOL, "server_protocol", "HTTP/1.1")                                              \
    X(SERVER_ADDR, "server_addr", "127.0.0.1")                                                     \
    X(SERVER_PORT, "server_port", "80")                                                            \
    X(REMOTE_ADDR, "remote_addr", "127.0.0.1")                                                     \
    X(REMOTE_PORT, "remote_port", "0")                                                             \
    X(REQUEST_METHOD, "request_method", "GET")                                                     \
    X(QUERY_STRING, "query_string", "")                                                            \
    X(REQUEST_URI, "request_uri", "/")                                                             \
    X(SERVER_NAME, "host", "")

#define NAME(name, key, missing) name,
enum { VARIABLES(NAME) VARIABLE_COUNT };

static struct {
    zend_string *name;
    zend_string *key;
    zend_string *missing;
} known[VARIABLE_COUNT];

static zend_string *text_of(const zend_array *source, int variable)
{
    const zval *value = zend_hash_find_known_hash(source, known[variable].key);
    if (value && Z_TYPE_P(value) == IS_LONG) {
        return zend_long_to_str(Z_LVAL_P(value));
    }
    return value && Z_TYPE_P(value) == IS_STRING ? zend_string_copy(Z_STR_P(value))
                                                 : known[variable].missing;
}

/* Takes `path`. */
static zend_string *with_query(zend_string *path, const zend_string *query)
{
    if (!ZSTR_LEN(query)) {
        return path;
    }
    zend_string *uri = zend_string_concat3(ZSTR_VAL(path), ZSTR_LEN(path), "?", 1, ZSTR_VAL(query),
                                           ZSTR_LEN(query));
    zend_string_release(path);
    return uri;
}

/* Takes `host`. An IPv6 address has colons too, but ends in a bracket. */
static zend_string *without_port(zend_string *host)
{
    const char *colon = zend_memrchr(ZSTR_VAL(host), ':', ZSTR_LEN(host));
    size_t length =
        colon && !strchr(colon, ']') ? (size_t)(colon - ZSTR_VAL(host)) : ZSTR_LEN(host);
    zend_string *name = zend_string_alloc(length, false);
    zend_str_tolower_copy(ZSTR_VAL(name), ZSTR_VAL(host), length);
    zend_string_release(host);
    return name;
}

zend_array *php_scope_swoole_variables(const zend_array *server, zend_array *headers,
                                       zend_array *fixed)
{
    zend_string *texts[VARIABLE_COUNT];
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        texts[i] = text_of(i == SERVER_NAME ? headers : server, i);
    }
    texts[REQUEST_URI] = with_query(texts[REQUEST_URI], texts[QUERY_STRING]);
    texts[SERVER_NAME] = without_port(texts[SERVER_NAME]);

    zend_array *variables = zend_new_array(VARIABLE_COUNT + zend_hash_num_elements(headers) +
                                           zend_hash_num_elements(fixed));
    zend_hash_real_init_mixed(variables);
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        zval value;
        ZVAL_STR(&value, texts[i]);
        _zend_hash_append(variables, known[i].name, &value);
    }
    /* Swoole has put the names in lower case, so none has several spellings. */
    php_scope_add_header_variables(variables, headers);
    zend_hash_merge(variables, fixed, zval_add_ref, true);
    return variables;
}

static zend_string *intern(const char *text)
{
    return zend_string_init_interned(text, strlen(text), true);
}

static bool intern_names(void)
{
#define INTERN(variable, its_key, its_default)                                                     \
    known[variable].name = intern(#variable);                                                      \
    known[variable].key = intern(its_key);                                                         \
    known[variable].missing = intern(its_default);
    VARIABLES(INTERN)
    return true;
}

const php_scope_feature php_scope_swoole_variables_feature = {
    .module = "swoole",
    .startup = intern_names,
};
