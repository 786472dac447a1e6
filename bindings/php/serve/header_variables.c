#include "header_variables.h"

#include "../engine/feature.h"
#include "../engine/modules.h"
#include "../engine/objects.h"

#include "zend_smart_str.h"

#include "header_variables_arginfo.h"

#define PREFIX "HTTP_"

enum { PREFIX_LENGTH = sizeof(PREFIX) - 1, MOST_KNOWN = 128, LONGEST_KNOWN = 64 };

/* Each header's variable. Clients nearly always send the same few. */
static PHP_SCOPE_PER_THREAD zend_array *known_names;
#define known_names PHP_SCOPE_THREAD_COPY(known_names)

/* NULL for a header that is dropped. X_User or X.User would pass for the X-User that a proxy
 * vouches for, and HTTP clients take HTTP_PROXY for their configuration. */
static zend_string *make_name(const zend_string *header)
{
    zend_string *name = zend_string_alloc(PREFIX_LENGTH + ZSTR_LEN(header), false);
    char *next = memcpy(ZSTR_VAL(name), PREFIX, PREFIX_LENGTH);
    next += PREFIX_LENGTH;
    bool is_safe = ZSTR_LEN(header) > 0;
    for (size_t i = 0; i < ZSTR_LEN(header); i++) {
        char letter = (char)zend_toupper_ascii(ZSTR_VAL(header)[i]);
        is_safe &=
            (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') || letter == '-';
        *next++ = (char)(letter == '-' ? '_' : letter);
    }
    *next = '\0';
    if (!is_safe || zend_string_equals_literal(name, PREFIX "PROXY")) {
        zend_string_efree(name);
        return NULL;
    }
    return name;
}

static void forget_names(void)
{
    php_scope_release_array(&known_names);
}

static zend_string *name_of(zend_string *header)
{
    const zval *known = known_names ? zend_hash_find(known_names, header) : NULL;
    if (known) {
        return zend_string_copy(Z_STR_P(known));
    }
    zend_string *name = make_name(header);
    if (name && ZSTR_LEN(header) <= LONGEST_KNOWN) {
        if (!known_names || zend_hash_num_elements(known_names) == MOST_KNOWN) {
            forget_names();
            known_names = zend_new_array(0);
        }
        zval kept;
        ZVAL_STR_COPY(&kept, name);
        zend_hash_str_add_new(known_names, ZSTR_VAL(header), ZSTR_LEN(header), &kept);
    }
    return name;
}

/* NULL if it is neither a string nor a list of them. */
static zend_string *join_lines(zval *lines, const zend_string *name)
{
    ZVAL_DEREF(lines);
    if (Z_TYPE_P(lines) != IS_ARRAY) {
        return Z_TYPE_P(lines) == IS_STRING ? zend_string_copy(Z_STR_P(lines)) : NULL;
    }
    const char *comma = zend_string_equals_literal(name, PREFIX "COOKIE") ? "; " : ", ";
    smart_str joined = {0};
    bool is_first = true;
    zval *line = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR_P(lines), line) {
        ZVAL_DEREF(line);
        if (Z_TYPE_P(line) != IS_STRING) {
            smart_str_free(&joined);
            return NULL;
        }
        if (zend_hash_num_elements(Z_ARR_P(lines)) == 1) {
            return zend_string_copy(Z_STR_P(line));
        }
        smart_str_appends(&joined, is_first ? "" : comma);
        smart_str_append(&joined, Z_STR_P(line));
        is_first = false;
    }
    ZEND_HASH_FOREACH_END();
    return smart_str_extract(&joined);
}

static bool add_variable(zend_array *variables, zend_string *name, zval *lines)
{
    zend_string *text = join_lines(lines, name);
    if (!text) {
        zend_type_error("A header must be a string or a list of strings");
        return false;
    }
    zval value;
    ZVAL_STR(&value, text);
    if (!zend_hash_add(variables, name, &value)) {
        zend_string_release(text);
        return false;
    }
    if (zend_string_equals_literal(name, PREFIX "CONTENT_TYPE") ||
        zend_string_equals_literal(name, PREFIX "CONTENT_LENGTH")) {
        Z_TRY_ADDREF(value);
        zend_hash_str_update(variables, ZSTR_VAL(name) + PREFIX_LENGTH,
                             ZSTR_LEN(name) - PREFIX_LENGTH, &value);
    }
    return true;
}

bool php_scope_add_header_variables(zend_array *variables, zend_array *headers)
{
    zend_ulong index = 0;
    zend_string *key = NULL;
    zval *lines = NULL;
    bool is_sound = true;
    ZEND_HASH_FOREACH_KEY_VAL (headers, index, key, lines) {
        zend_string *header = key ? zend_string_copy(key) : zend_long_to_str((zend_long)index);
        zend_string *name = is_sound ? name_of(header) : NULL;
        zend_string_release(header);
        if (name) {
            is_sound = add_variable(variables, name, lines);
            zend_string_release(name);
        }
    }
    ZEND_HASH_FOREACH_END();
    return is_sound;
}

ZEND_FUNCTION(Scope_with_headers)
{
    zend_array *given = NULL;
    zend_array *headers = NULL;
    ZEND_PARSE_PARAMETERS_START(2, 2)
    Z_PARAM_ARRAY_HT(given)
    Z_PARAM_ARRAY_HT(headers)
    ZEND_PARSE_PARAMETERS_END();

    zend_array *variables = zend_array_dup(given);
    if (!php_scope_add_header_variables(variables, headers)) {
        zend_array_destroy(variables);
        RETURN_NULL();
    }
    RETURN_ARR(variables);
}

static bool declare(void)
{
    return php_scope_add_functions(NULL, ext_functions);
}

const php_scope_feature php_scope_header_variables_feature = {
    .startup = declare,
    .post_deactivate = forget_names,
};
