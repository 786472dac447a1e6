/* What ext/soap keeps in globals for the length of a call, during which PHP code can suspend. */
#include "../../engine/private/soap.h"
#include "../aside.h"
#include "../request_state.h"
#include "libxml.h"

typedef struct soap_call {
    char progress[ENGINE_SOAP_LONGEST_CALL + sizeof(bool)];
    engine_soap_options options;
} soap_call;

static const php_scope_request_state kind = {.size = sizeof(soap_call)};

#define METHODS(X)                                                                                 \
    X(soapclient, __call)                                                                          \
    X(soapclient, __construct)                                                                     \
    X(soapclient, __dorequest)                                                                     \
    X(soapclient, __soapcall)                                                                      \
    X(soapserver, __construct)                                                                     \
    X(soapserver, handle)
/* get_sdl() lends libxml a context with the client's credentials while it fetches a WSDL. */
#define DEFINE_METHOD(class, method)                                                               \
    static zif_handler engine_##class##_##method;                                                  \
    static ZEND_NAMED_FUNCTION(wrap_##class##_##method)                                            \
    {                                                                                              \
        php_scope_claim_state(&kind);                                                              \
        php_scope_claim_xml_loading();                                                             \
        engine_##class##_##method(INTERNAL_FUNCTION_PARAM_PASSTHRU);                               \
    }
METHODS(DEFINE_METHOD)
PHP_SCOPE_DEFINE_SETTER(use_soap_error_handler, kind)

static void add_state(void)
{
    engine_soap_settings *settings = php_scope_soap_settings();
    size_t call_size = php_scope_soap_call_size();
    php_scope_add_request_state(&kind);
    php_scope_move_bytes(offsetof(soap_call, progress), (char *)settings - call_size,
                         call_size + sizeof(bool));
    PHP_SCOPE_MOVE(soap_call, options, settings->options);
    /* soap_xmlParseFile() turns this on while it fetches a WSDL. */
    PHP_SCOPE_CALLBACK_GLOBAL(PG(allow_url_fopen));
    /* From encode_reset_ns() to encode_finish(). */
    PHP_SCOPE_CALLBACK_GLOBAL(settings->last_reference);
    PHP_SCOPE_CALLBACK_GLOBAL(settings->references);
    if (ENGINE_SOAP_COUNTS_DEPTH) {
        PHP_SCOPE_CALLBACK_GLOBAL(settings->depth);
    }
}

static bool wrap_setters(void)
{
#define WRAP_METHOD(class, method)                                                                 \
    php_scope_wrap(php_scope_find_class(#class), #method, wrap_##class##_##method,                 \
                   &engine_##class##_##method);
    METHODS(WRAP_METHOD)
    PHP_SCOPE_WRAP_SETTER(use_soap_error_handler, kind)
    return true;
}

const php_scope_feature php_scope_ext_soap_feature = {
    .module = "soap",
    .probe = php_scope_probe_soap,
    .startup = wrap_setters,
    .first_use = add_state,
};
