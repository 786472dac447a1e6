/* Functions that a web SAPI declares, and the CLI does not. */
#include "sapi.h"

#include "functions_arginfo.h"

static zif_handler own_getallheaders;
static zif_handler own_apache_request_headers;
static zif_handler own_fastcgi_finish_request;
static zend_result (*next_post_startup)(void);

/* Outside requests, a SAPI that has the function answers for itself. */
#define DEFINE(name, answer)                                                                       \
    ZEND_FUNCTION(name)                                                                            \
    {                                                                                              \
        if (!php_scope_current_request && own_##name) {                                            \
            own_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                          \
            return;                                                                                \
        }                                                                                          \
        ZEND_PARSE_PARAMETERS_NONE();                                                              \
        answer;                                                                                    \
    }
DEFINE(getallheaders, php_scope_list_headers(return_value))
DEFINE(apache_request_headers, php_scope_list_headers(return_value))
DEFINE(fastcgi_finish_request, RETURN_BOOL(php_scope_finish_response()))

/* Some SAPIs declare their functions after the extensions have started. */
static zend_result wrap_own_functions(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, ZEND_FN(name), &own_##name)
    WRAP(getallheaders);
    WRAP(apache_request_headers);
    WRAP(fastcgi_finish_request);
    return next_post_startup ? next_post_startup() : SUCCESS;
}

static bool declare(void)
{
    if (strcmp(sapi_module.name, "cli") != 0) {
        next_post_startup = zend_post_startup_cb;
        zend_post_startup_cb = wrap_own_functions;
        return true;
    }
    for (const zend_function_entry *entry = ext_functions; entry->fname; entry++) {
        const zend_function_entry one[] = {*entry, ZEND_FE_END};
        if (!zend_hash_str_exists(CG(function_table), entry->fname, strlen(entry->fname)) &&
            !php_scope_add_functions(NULL, one)) {
            return false;
        }
    }
    return true;
}

const php_scope_feature php_scope_sapi_functions_feature = {.startup = declare};
