/* libgd keeps fonts by the names that they were given, and for another request the same name may be
 * another file. ext/gd's RSHUTDOWN does nothing but empty that cache. */
#include "../request.h"

static PHP_SCOPE_PER_THREAD zend_ulong last_user; /* a request's number, or 0 for the server */
#define last_user PHP_SCOPE_THREAD_COPY(last_user)

static void forget_others_fonts(void)
{
    zend_ulong user = php_scope_current_request ? php_scope_current_request->number : 0;
    if (user != last_user) {
        const zend_module_entry *module = php_scope_module("gd");
        last_user = user;
        if (module->request_shutdown_func) {
            module->request_shutdown_func(module->type, module->module_number);
        }
    }
}

#define FONT_USERS(X) X(imageftbbox) X(imagefttext) X(imagettfbbox) X(imagettftext)
#define DEFINE_USER(name)                                                                          \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        forget_others_fonts();                                                                     \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
    }
FONT_USERS(DEFINE_USER)

static bool wrap_users(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    FONT_USERS(WRAP)
    return true;
}

const php_scope_feature php_scope_ext_gd_feature = {.module = "gd", .startup = wrap_users};
