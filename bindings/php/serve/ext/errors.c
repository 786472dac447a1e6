/* What json_last_error() and its like return. */
#include "hidden.h"

#include "ext/date/php_date.h"

/* The start of zend_intl_globals. */
typedef struct intl_globals {
    void *before[4];
    php_scope_intl_error error;
    zend_long error_level;
} intl_globals;

static void free_messages(timelib_error_message *messages, int count)
{
    for (int i = 0; i < count; i++) {
        efree(messages[i].message);
    }
    if (messages) {
        efree(messages);
    }
}

/* timelib's destructor is not exported. */
static void release_date_errors(void *state)
{
    timelib_error_container *errors = *(timelib_error_container **)state;
    free_messages(errors->warning_messages, errors->warning_count);
    free_messages(errors->error_messages, errors->error_count);
    efree(errors);
}

static void release_intl_error(void *state)
{
    php_scope_intl_error *error = state;
#if PHP_VERSION_ID >= 80500
    php_scope_release_string(&error->message);
#else
    if (error->owns_message && error->message) {
        efree(error->message);
    }
#endif
}

static void release_openssl_errors(void *state)
{
    pefree(*(void **)state, true);
}

/* For a module that keeps its error first. Returns what to watch from now on. */
static void *describe_first_field(const char *module_name, php_scope_piece_name name,
                                  php_scope_piece piece, const void *watched)
{
    const zend_module_entry *module = php_scope_module(module_name);
    if (!module) {
        return (void *)watched;
    }
    piece.live = php_scope_module_globals(module);
    php_scope_describe_piece(name, piece);
    return piece.live;
}

static void describe_pieces(void)
{
    php_scope_places *watched = &php_scope_watched;
    PHP_SCOPE_DESCRIBE(JSON_ERROR, PHP_SCOPE_FIELD(JSON_G(error_code)));
    PHP_SCOPE_DESCRIBE(PCRE_ERROR, PHP_SCOPE_FIELD(PCRE_G(error_code)));

    zend_date_globals *date = php_scope_module_globals(php_scope_module("date"));
    PHP_SCOPE_DESCRIBE(DATE_ERRORS, PHP_SCOPE_POINTER(date->last_errors),
                       .release = release_date_errors);
    watched->date_errors = (void *const *)&date->last_errors;

    if (php_scope_module("intl")) {
        intl_globals *intl = php_scope_module_globals(php_scope_module("intl"));
        PHP_SCOPE_DESCRIBE(INTL_ERROR, PHP_SCOPE_FIELD(intl->error), .release = release_intl_error);
        watched->intl_error = &intl->error;
    }
    php_scope_piece number = {.size = sizeof(int)};
    php_scope_piece queue = {.size = sizeof(void *), .release = release_openssl_errors};
    watched->posix_error =
        describe_first_field("posix", PHP_SCOPE_POSIX_ERROR, number, watched->posix_error);
    watched->socket_error =
        describe_first_field("sockets", PHP_SCOPE_SOCKET_ERROR, number, watched->socket_error);
    watched->openssl_errors = (void *const *)describe_first_field(
        "openssl", PHP_SCOPE_OPENSSL_ERRORS, queue, (const void *)watched->openssl_errors);
}

static bool check_structures(void)
{
    const zend_ini_entry *level = php_scope_ini_entry("intl.error_level");
    if (level && !php_scope_ini_is_at(level, offsetof(intl_globals, error_level))) {
        return php_scope_refuse("zend_intl_globals");
    }
    if (php_scope_module("pcre")->globals_size != sizeof(zend_pcre_globals)) {
        return php_scope_refuse("zend_pcre_globals");
    }
    return php_scope_module("date")->globals_size == sizeof(zend_date_globals) ||
           php_scope_refuse("zend_date_globals");
}

const php_scope_feature php_scope_hidden_errors_feature = {
    .startup = check_structures,
    .first_use = describe_pieces,
};
