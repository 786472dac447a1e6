/* Without opcache, PHP interns some names that are only data, until the script ends: the class in
 * is_callable(), defined() or unserialize(), and each column of a MySQL result. A request only
 * looks them up, as it does with opcache. */
#include "../../engine/once.h"
#include "../request.h"

static zend_string_init_interned_func_t next_intern;

static zend_string *ZEND_FASTCALL intern(const char *text, size_t length, bool is_permanent)
{
    return php_scope_current_request && !is_permanent && !CG(in_compilation)
               ? zend_string_init_existing_interned(text, length, false)
               : next_intern(text, length, is_permanent);
}

/* zend_interned_strings_switch_storage() takes the hook off before the extensions shut down. */
static void hook_interning(void)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_string_init_interned, intern, next_intern);
    }
}

const php_scope_feature php_scope_interned_names_feature = {.first_use = hook_interning};
