#include "assertions.h"

#include "../ini.h"

const char *php_scope_probe_assertions(void)
{
    bool matches = php_scope_ini_is_at(php_scope_ini_entry("assert.active"),
                                       offsetof(engine_assert_globals, active));
    return matches ? NULL : "zend_assert_globals";
}

engine_assert_globals *php_scope_assert_globals(void)
{
    return php_scope_ini_globals(php_scope_ini_entry("assert.active"));
}
