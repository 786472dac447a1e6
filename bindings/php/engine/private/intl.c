#include "intl.h"

#include "../ini.h"

const char *php_scope_probe_intl(void)
{
    bool matches = php_scope_ini_is_at(php_scope_ini_entry("intl.error_level"),
                                       offsetof(engine_intl_globals, error_level));
    return matches ? NULL : "zend_intl_globals";
}

void php_scope_free_intl_error(engine_intl_error *error)
{
#if PHP_VERSION_ID >= 80500
    if (error->message) {
        zend_string_release(error->message);
    }
#else
    if (error->owns_message && error->message) {
        efree(error->message);
    }
#endif
}
