/* The queue that openssl_error_string() reads. */
#include "../../engine/private/openssl.h"
#include "../request_state.h"

static void destroy(void *state)
{
    pefree(((engine_openssl_globals *)state)->errors, true);
}

static const php_scope_request_state kind = {.size = sizeof(engine_openssl_globals),
                                             .destroy = destroy};

static engine_openssl_globals *find_globals(void)
{
    return php_scope_module_globals(php_scope_module("openssl"));
}

/* openssl_error_string() moves the library's errors to that queue, and takes the oldest out. */
static void fetch_library_errors(void)
{
    zval oldest;
    if (php_scope_call_internal("openssl_error_string", &oldest) && Z_TYPE(oldest) == IS_STRING) {
        engine_openssl_errors *errors = find_globals()->errors;
        int size = sizeof(errors->codes) / sizeof(errors->codes[0]);
        errors->bottom = (errors->bottom + size - 1) % size;
        zval_ptr_dtor_str(&oldest);
    }
}

/* These can leave an error with the library, for whoever calls it next. Most do so only on PHP 8.5,
 * for the name of an unknown algorithm. */
#define LEAVERS(X)                                                                                 \
    X(cipher_iv_length)                                                                            \
    X(cipher_key_length)                                                                           \
    X(cms_encrypt)                                                                                 \
    X(csr_new)                                                                                     \
    X(csr_sign)                                                                                    \
    X(decrypt)                                                                                     \
    X(digest)                                                                                      \
    X(encrypt)                                                                                     \
    X(open)                                                                                        \
    X(pbkdf2)                                                                                      \
    X(pkcs12_export)                                                                               \
    X(pkcs12_export_to_file)                                                                       \
    X(pkey_new)                                                                                    \
    X(seal)                                                                                        \
    X(sign)                                                                                        \
    X(verify)                                                                                      \
    X(x509_check_private_key)                                                                      \
    X(x509_fingerprint)
#define DEFINE_LEAVER(name)                                                                        \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        if (Z_TYPE_P(return_value) != IS_STRING && php_scope_current_request) {                    \
            fetch_library_errors();                                                                \
        }                                                                                          \
    }
LEAVERS(DEFINE_LEAVER)

static bool wrap_leavers(void)
{
#define WRAP(name) php_scope_wrap(NULL, "openssl_" #name, wrap_##name, &engine_##name);
    LEAVERS(WRAP)
    return true;
}

static void add_state(void)
{
    engine_openssl_globals *globals = find_globals();
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(engine_openssl_globals, *globals);
    PHP_SCOPE_WATCH(globals->errors);
}

const php_scope_feature php_scope_ext_openssl_feature = {
    .module = "openssl",
    .probe = php_scope_probe_openssl,
    .startup = wrap_leavers,
    .first_use = add_state,
};
