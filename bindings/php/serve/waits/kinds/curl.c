/* ext/curl. A multi handle only suspends in curl_multi_select(), which holds nothing of the
 * transfers in it, so those need no turn of their own. */
#include "kinds.h"

#define HANDLE .is_primary = true, .is_owned_when_made = true, .talks_when_freed = true
static php_scope_known_class classes[] = {
    {.name = "curlhandle", HANDLE},
    {.name = "curlmultihandle", HANDLE},
    {0},
};

/* libcurl has the FILE of each stream that curl_get_gc() reports. */
static void keep_streams(php_scope_call_guard *guard, zend_object *object)
{
    zval *values = NULL;
    int count = 0;
    if (object->ce == classes[0].ce) {
        object->handlers->get_gc(object, &values, &count);
    }
    for (int i = 0; i < count; i++) {
        php_scope_shares_stream(guard, php_scope_stream_in(&values[i]));
    }
}

static const php_scope_kind curl = {.classes = classes, .keep = keep_streams};

static bool uses_options(php_scope_call_guard *guard)
{
    return php_scope_uses_arguments(guard) && php_scope_uses_any_stream(guard);
}

#define CURL_RULE .kind = &curl, .has_driver = true, .avoids_select = true, .only_watches = true
static const php_scope_rule cloning = {CURL_RULE, .uses = php_scope_uses_own_object};
PHP_SCOPE_DEFINE_RULE(transferring, CURL_RULE, .uses = php_scope_uses_arguments)
PHP_SCOPE_DEFINE_RULE(setting, CURL_RULE, .uses = uses_options, .never_suspends = true)
PHP_SCOPE_DEFINE_RULE(using_handle, CURL_RULE, .uses = php_scope_uses_arguments,
                      .never_suspends = true)

bool php_scope_guard_curl(const zend_module_entry *module)
{
    php_scope_learn_classes(&cloning);
    php_scope_list_names(NULL, "curl_exec curl_multi_select", transferring);
    php_scope_list_names(NULL, "curl_setopt curl_setopt_array", setting);
    php_scope_list_module(module, using_handle, NULL);
    return true;
}
