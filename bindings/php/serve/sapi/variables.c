/* The CGI variables that serve() is given: checking them, and reading them back. */
#include "sapi.h"

#include "../../state/filter.h"

#define NAME_RULE "must be a variable's name"

PHP_SCOPE_PER_THREAD struct php_scope_variable_name_table php_scope_variable_names_template;

static char *(*engine_getenv)(const char *name, size_t length);

static void make_names(void)
{
    if (php_scope_variable_names.REQUEST_METHOD) {
        return;
    }
#define MAKE(name)                                                                                 \
    php_scope_variable_names.name = zend_string_init_interned(ZEND_STRL(#name), false);            \
    zend_string_hash_val(php_scope_variable_names.name);
    PHP_SCOPE_KNOWN_VARIABLES(MAKE)
}

static void free_names(void)
{
    if (php_scope_variable_names.REQUEST_METHOD) {
#define FREE(name) php_scope_release_string(&php_scope_variable_names.name);
        PHP_SCOPE_KNOWN_VARIABLES(FREE)
    }
}

static bool consists_of(const zend_string *text, const char *characters)
{
    return strspn(ZSTR_VAL(text), characters) == ZSTR_LEN(text);
}

static bool is_token(const zend_string *text)
{
    for (const char *next = ZSTR_VAL(text); *next; next++) {
        if (!(*next >= 'A' && *next <= 'Z') && !(*next >= 'a' && *next <= 'z') &&
            !strchr("0123456789!#$%&'*+-.^_`|~", *next)) {
            return false;
        }
    }
    return ZSTR_LEN(text) > 0;
}

/* Servers often give a port or a time as a number. */
static bool may_be_number(const zend_string *name)
{
    static const char *const names[] = {"SERVER_PORT",  "REMOTE_PORT",        "CONTENT_LENGTH",
                                        "REQUEST_TIME", "REQUEST_TIME_FLOAT", "argc"};
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        if (strcmp(ZSTR_VAL(name), names[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* What the value must be, if it is not; otherwise NULL. */
static const char *unmet_rule(const zend_string *name, const zval *value)
{
    if (Z_TYPE_P(value) == IS_STRING) {
        return zend_str_has_nul_byte(Z_STR_P(value)) ? "must not contain any null bytes" : NULL;
    }
    bool is_number = Z_TYPE_P(value) == IS_LONG || Z_TYPE_P(value) == IS_DOUBLE;
    bool is_argv = Z_TYPE_P(value) == IS_ARRAY && zend_string_equals_literal(name, "argv");
    return (is_number && may_be_number(name)) || is_argv ? NULL : "must be a string";
}

static bool refuse(const zend_string *name, const char *rule)
{
    zend_argument_value_error(2, "key \"%s\" %s", ZSTR_VAL(name), rule);
    return false;
}

static bool refuse_index(zend_ulong index)
{
    zend_argument_value_error(2, "key " ZEND_LONG_FMT " " NAME_RULE, (zend_long)index);
    return false;
}

static bool is_length(const zval *value)
{
    return Z_TYPE_P(value) == IS_STRING ? consists_of(Z_STR_P(value), "0123456789")
                                        : Z_TYPE_P(value) == IS_LONG && Z_LVAL_P(value) >= 0;
}

static zval *value_of(zval *variable)
{
    return Z_ISREF_P(variable) ? Z_REFVAL_P(variable) : variable;
}

static zend_always_inline bool is_usual(const Bucket *variable)
{
    return variable->key && ZSTR_LEN(variable->key) && Z_TYPE(variable->val) == IS_STRING &&
           !zend_str_has_nul_byte(Z_STR(variable->val));
}

/* False after throwing. */
static zend_never_inline bool check_unusual(Bucket *variable)
{
    if (!variable->key) {
        return refuse_index(variable->h);
    }
    const zval *value = value_of(&variable->val);
    const char *rule = ZSTR_LEN(variable->key) ? unmet_rule(variable->key, value) : NAME_RULE;
    return !rule || refuse(variable->key, rule);
}

static bool check_each(zend_array *server, bool *has_references)
{
    if (UNEXPECTED(HT_IS_PACKED(server))) {
        zend_ulong index = 0;
        ZEND_HASH_FOREACH_NUM_KEY (server, index) {
            return refuse_index(index);
        }
        ZEND_HASH_FOREACH_END();
        return true;
    }
    Bucket *variable = NULL;
    ZEND_HASH_MAP_FOREACH_BUCKET (server, variable) {
        if (UNEXPECTED(!is_usual(variable))) {
            *has_references |= Z_ISREF(variable->val);
            if (!check_unusual(variable)) {
                return false;
            }
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

/* Call once each is known to have a fitting type. */
static bool check_method_and_length(zend_array *server)
{
    zval *method = PHP_SCOPE_FIND_VARIABLE(server, REQUEST_METHOD);
    if (method && !is_token(Z_STR_P(value_of(method)))) {
        return refuse(php_scope_variable_names.REQUEST_METHOD, "must be an HTTP method");
    }
    zval *length = PHP_SCOPE_FIND_VARIABLE(server, CONTENT_LENGTH);
    if (length && !is_length(value_of(length))) {
        return refuse(php_scope_variable_names.CONTENT_LENGTH, "must be a number of bytes");
    }
    return true;
}

zend_array *php_scope_check_variables(zend_array *server)
{
    make_names(); /* the first request is checked before it begins */
    bool has_references = false;
    if (!check_each(server, &has_references) || !check_method_and_length(server)) {
        return NULL;
    }
    if (EXPECTED(!has_references)) {
        GC_TRY_ADDREF(server);
        return server;
    }
    /* PHP keeps pointers into the strings, so the caller must not be able to replace them. */
    zend_array *copy = zend_array_dup(server);
    zval *value = NULL;
    ZEND_HASH_FOREACH_VAL (copy, value) {
        if (Z_ISREF_P(value)) {
            zend_unwrap_reference(value);
        }
    }
    ZEND_HASH_FOREACH_END();
    return copy;
}

/* Not those of a request that the scope is only part of. */
static zend_array *own_variables(void)
{
    const php_scope_request *request = php_scope_current_request;
    return request && scope_peek(php_scope_current(), php_scope_request_key) ? request->variables
                                                                             : NULL;
}

static char *get_variable(const char *name, size_t length)
{
    if (php_scope_current_request) {
        return php_scope_text_of(
            zend_hash_str_find(php_scope_current_request->variables, name, length));
    }
    return engine_getenv ? engine_getenv(name, length) : NULL;
}

static void list_headers(zend_array *variables, zval *headers)
{
    zend_string *name = NULL;
    zval *value = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (variables, name, value) {
        ZVAL_DEREF(value);
        if (name && Z_TYPE_P(value) >= IS_LONG && Z_TYPE_P(value) <= IS_STRING) {
            zend_string *text = zval_get_string(value);
            sapi_add_request_header(ZSTR_VAL(name), ZSTR_LEN(name), ZSTR_VAL(text), ZSTR_LEN(text),
                                    headers);
            zend_string_release(text);
        }
    }
    ZEND_HASH_FOREACH_END();
}

void php_scope_list_headers(zval *return_value)
{
    array_init(return_value);
    if (php_scope_current_request) {
        list_headers(php_scope_current_request->variables, return_value);
        return;
    }
    /* What the polyfills do that this function keeps from loading. */
    zend_string *name = ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER);
    zend_is_auto_global(name);
    zval *server = zend_hash_find_deref(&EG(symbol_table), name);
    if (server && Z_TYPE_P(server) == IS_ARRAY) {
        list_headers(Z_ARR_P(server), return_value);
    }
}

static bool hook_variables(void)
{
    php_scope_given_variables = own_variables;
    engine_getenv = sapi_module.getenv;
    sapi_module.getenv = get_variable;
    return true;
}

static void unhook_variables(void)
{
    sapi_module.getenv = engine_getenv;
}

const php_scope_feature php_scope_variables_feature = {
    .startup = hook_variables,
    .first_use = make_names,
    .post_deactivate = free_names,
    .shutdown = unhook_variables,
};
