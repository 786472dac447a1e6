/* The ways into PDO: each borrows the persistent connection that it is about to look for. */
#include "connections.h"

enum { ATTR_PERSISTENT = 12 };

static zif_handler engine_construct;
static zif_handler engine_connect;

/* NULL if only PDO can find out, by reading a file. */
static const char *resolve_source(const char *source)
{
    if (!strchr(source, ':')) {
        char *alias = NULL;
        char *configured = NULL;
        spprintf(&alias, 0, "pdo.dsn.%s", source);
        source = cfg_get_string(alias, &configured) == SUCCESS ? configured : source;
        efree(alias);
    }
    return strncmp(source, "uri:", strlen("uri:")) == 0 ? NULL : source;
}

/* By the name that PDO::__construct() gives it. */
static void lend(const char *source, const char *user, const char *password, const zval *key)
{
    if (!source) {
        php_scope_lend_all_connections();
        return;
    }
    bool has_key = Z_TYPE_P(key) == IS_STRING && Z_STRLEN_P(key) &&
                   !is_numeric_string(Z_STRVAL_P(key), Z_STRLEN_P(key), NULL, NULL, false);
    zend_string *name = zend_strpprintf(0, "PDO:DBH:DSN=%s:%s:%s%s%s", source, user ? user : "",
                                        password ? password : "", has_key ? ":" : "",
                                        has_key ? Z_STRVAL_P(key) : "");
    php_scope_lend_connection(name);
    zend_string_release(name);
}

static void connect_with_loan(INTERNAL_FUNCTION_PARAMETERS, zif_handler connect)
{
    char *source = NULL;
    char *user = NULL;
    char *password = NULL;
    size_t length = 0;
    HashTable *options = NULL;
    if (php_scope_current_request &&
        zend_parse_parameters(ZEND_NUM_ARGS(), "s|s!s!h!", &source, &length, &user, &length,
                              &password, &length, &options) != SUCCESS) {
        RETURN_THROWS();
    }
    const zval *key = options ? zend_hash_index_find_deref(options, ATTR_PERSISTENT) : NULL;
    if (key) {
        lend(resolve_source(source), user, password, key);
    }
    connect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_construct)
{
    connect_with_loan(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_construct);
}

static ZEND_NAMED_FUNCTION(wrap_connect)
{
    connect_with_loan(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_connect);
}

/* A driver's subclass that is registered already has copies of the methods. */
static bool wrap_methods(void)
{
    const zend_class_entry *pdo = php_scope_find_class("pdo");
    zend_class_entry *ce = NULL;
    ZEND_HASH_FOREACH_PTR (CG(class_table), ce) {
        if (ce == pdo || ce->parent == pdo) {
            php_scope_wrap(ce, "__construct", wrap_construct, &engine_construct);
            php_scope_wrap(ce, "connect", wrap_connect, &engine_connect);
        }
    }
    ZEND_HASH_FOREACH_END();
    return true;
}

const php_scope_feature php_scope_ext_pdo_feature = {.module = "pdo", .startup = wrap_methods};
