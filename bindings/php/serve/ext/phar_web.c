/* Phar::webPhar() jumps to the end of the script when it has answered. */
#include "../guard.h"
#include "../sapi/sapi.h"

static zif_handler engine_web_phar;

/* phar_file_action() runs a page only if it is not among the included files, and adds it first. */
static void forget_page(uint32_t position)
{
    Bucket *page =
        position < EG(included_files).nNumUsed ? &EG(included_files).arData[position] : NULL;
    if (page && !Z_ISUNDEF(page->val) &&
        strncmp(ZSTR_VAL(page->key), "phar://", strlen("phar://")) == 0) {
        zend_hash_del_bucket(&EG(included_files), page);
    }
}

/* Except under the SAPIs that it knows by name, it expects PATH_INFO to be part of request_uri. */
static ZEND_NAMED_FUNCTION(wrap_web_phar)
{
    const php_scope_request *request = php_scope_current_request;
    char *script = SG(request_info).request_uri;
    const char *rest =
        request && script ? php_scope_text_of(PHP_SCOPE_VARIABLE(request, PATH_INFO)) : NULL;
    char *whole = NULL;
    if (rest) {
        spprintf(&whole, 0, "%s%s", script, rest);
        SG(request_info).request_uri = whole;
    }
    uint32_t next_file = EG(included_files).nNumUsed;
    if (php_scope_guard_final_call(engine_web_phar, INTERNAL_FUNCTION_PARAM_PASSTHRU)) {
        forget_page(next_file);
    }
    if (whole) {
        SG(request_info).request_uri = script;
        efree(whole);
    }
}

static bool wrap_method(void)
{
    php_scope_wrap(php_scope_find_class("phar"), "webphar", wrap_web_phar, &engine_web_phar);
    return true;
}

const php_scope_feature php_scope_ext_phar_web_feature = {.module = "phar", .startup = wrap_method};
