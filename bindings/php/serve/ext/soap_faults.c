/* ext/soap jumps at a fault: a server's to the end of the script, a client's to its own catch. */
#include "../guard.h"
#include "../notices.h"

/* A server's jump leaks the parsed message, and about this much more. */
enum { LEAK_OVERHEAD = 16 << 10, MOST_LEAKED = 64 << 20 };

static PHP_SCOPE_PER_THREAD uint64_t leaked;
static PHP_SCOPE_PER_THREAD size_t leaked_by_clients;
#define leaked PHP_SCOPE_THREAD_COPY(leaked)
#define leaked_by_clients PHP_SCOPE_THREAD_COPY(leaked_by_clients)

/* The jump skipped SOAP_SERVER_END_CODE, and the handler points to a server that may be freed. */
static void turn_error_handler_off(void *argument)
{
    (void)argument;
    zend_function *function =
        zend_hash_str_find_ptr(EG(function_table), ZEND_STRL("use_soap_error_handler"));
    zval off;
    ZVAL_FALSE(&off);
    if (function) {
        zend_call_known_function(function, NULL, NULL, NULL, 1, &off, NULL);
    }
}

static void call_server(zif_handler method, INTERNAL_FUNCTION_PARAMETERS)
{
    if (!php_scope_guard_final_call(method, INTERNAL_FUNCTION_PARAM_PASSTHRU)) {
        return;
    }
    php_scope_despite_exception(turn_error_handler_off, NULL);
    leaked += LEAK_OVERHEAD + (uint64_t)SG(read_post_bytes);
    if (leaked > MOST_LEAKED) {
        php_scope_retire("the faults of SoapServer have leaked too much memory");
    }
}

/* A client's jump leaks what it has read of a WSDL or a response. The heap's growth also counts the
 * fault and other requests' work, but no more can have leaked than is in use. */
static void call_client(zif_handler method, INTERNAL_FUNCTION_PARAMETERS)
{
    size_t before = zend_memory_usage(false);
    if (!php_scope_guard_catching_call(method, INTERNAL_FUNCTION_PARAM_PASSTHRU) ||
        !php_scope_current_request) {
        return;
    }
    size_t after = zend_memory_usage(false);
    leaked_by_clients = MIN(leaked_by_clients + after - MIN(before, after), after);
    if (leaked_by_clients > MOST_LEAKED) {
        php_scope_retire("the faults of SoapClient have leaked too much memory");
    }
}

#define METHODS(X)                                                                                 \
    X(soapserver, __construct, call_server)                                                        \
    X(soapserver, fault, call_server)                                                              \
    X(soapserver, handle, call_server)                                                             \
    X(soapclient, __call, call_client)                                                             \
    X(soapclient, __construct, call_client)                                                        \
    X(soapclient, __dorequest, call_client)                                                        \
    X(soapclient, __soapcall, call_client)

#define DEFINE_WRAPPER(class, method, call)                                                        \
    static zif_handler engine_##class##_##method;                                                  \
    static ZEND_NAMED_FUNCTION(wrap_##class##_##method)                                            \
    {                                                                                              \
        call(engine_##class##_##method, INTERNAL_FUNCTION_PARAM_PASSTHRU);                         \
    }
METHODS(DEFINE_WRAPPER)

static bool wrap_methods(void)
{
#define INSTALL_WRAPPER(class, method, call)                                                       \
    php_scope_wrap(php_scope_find_class(#class), #method, wrap_##class##_##method,                 \
                   &engine_##class##_##method);
    METHODS(INSTALL_WRAPPER)
    return true;
}

const php_scope_feature php_scope_ext_soap_faults_feature = {.module = "soap",
                                                             .startup = wrap_methods};
