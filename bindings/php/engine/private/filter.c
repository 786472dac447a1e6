#include "filter.h"

#include "../ini.h"

#include "SAPI.h"

const char *php_scope_probe_filter(void)
{
    bool matches = php_scope_ini_is_at(php_scope_ini_entry("filter.default"),
                                       offsetof(engine_filter_globals, default_filter));
    return matches && sapi_module.input_filter_init ? NULL : "zend_filter_globals";
}
