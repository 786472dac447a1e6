/* What ext/soap keeps in globals for the length of a call, during which PHP code can suspend. */
#include "hidden.h"

/* The middle of zend_soap_globals, whose header is not installed. */
typedef struct soap_settings {
    bool before;
    char cache_mode;
    bool cache_is_enabled;
    char *cache_folder;
    zend_long cache_lifetime;
    zend_long cache_limit;
    HashTable *cache;
    struct {
        void *encoding;
        HashTable *class_map;
        int features;
    } options;
} soap_settings;

/* The state of a call ends with `before`. It starts the globals, or follows three tables. */
enum { TABLES_SIZE = 3 * sizeof(HashTable), LONGEST_CALL = 56 };

#define PIECES (PHP_SCOPE_PIECE(SOAP_CALL) | PHP_SCOPE_PIECE(SOAP_OPTIONS))
#define METHODS(X)                                                                                 \
    X(soapclient, __call)                                                                          \
    X(soapclient, __construct)                                                                     \
    X(soapclient, __dorequest)                                                                     \
    X(soapclient, __soapcall)                                                                      \
    X(soapserver, __construct)                                                                     \
    X(soapserver, handle)
#define DEFINE_METHOD(class, method) PHP_SCOPE_DEFINE_SETTER(class##_##method, PIECES)
METHODS(DEFINE_METHOD)
PHP_SCOPE_DEFINE_SETTER(use_soap_error_handler, PIECES)

static size_t settings_offset;
static size_t call_size;

static const zend_ini_entry *limit_entry(void)
{
    return php_scope_ini_entry("soap.wsdl_cache_limit");
}

static void describe_pieces(void)
{
    char *settings = (char *)php_scope_ini_globals(limit_entry()) + settings_offset;
    PHP_SCOPE_DESCRIBE(SOAP_CALL, .live = settings - call_size, .size = call_size + sizeof(bool));
    PHP_SCOPE_DESCRIBE(SOAP_OPTIONS, PHP_SCOPE_FIELD(((soap_settings *)settings)->options));
}

static bool wrap_setters(void)
{
    settings_offset = (size_t)limit_entry()->mh_arg1 - offsetof(soap_settings, cache_limit);
    call_size = settings_offset > TABLES_SIZE ? settings_offset - TABLES_SIZE : settings_offset;
    if (call_size > LONGEST_CALL ||
        !php_scope_ini_is_at(php_scope_ini_entry("soap.wsdl_cache"),
                             settings_offset + offsetof(soap_settings, cache_mode))) {
        return php_scope_refuse("zend_soap_globals");
    }
#define WRAP_METHOD(class, method)                                                                 \
    php_scope_wrap(php_scope_find_class(#class), #method, wrap_##class##_##method,                 \
                   &engine_##class##_##method);
    METHODS(WRAP_METHOD)
    PHP_SCOPE_WRAP_SETTER(use_soap_error_handler, PIECES)
    return true;
}

const php_scope_feature php_scope_hidden_soap_feature = {
    .module = "soap",
    .startup = wrap_setters,
    .first_use = describe_pieces,
};
