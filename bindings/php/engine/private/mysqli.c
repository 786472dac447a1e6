#include "mysqli.h"

#include "../ini.h"
#include "../modules.h"

static const zend_ini_entry *last_entry(void)
{
    return php_scope_ini_entry("mysqli.rollback_on_cached_plink");
}

const char *php_scope_probe_mysqli(void)
{
    size_t last_word = php_scope_module("mysqli")->globals_size - sizeof(zend_long);
    return php_scope_ini_is_at(last_entry(), last_word) ? NULL : "zend_mysqli_globals";
}

engine_mysqli_globals *php_scope_mysqli_globals(void)
{
    char *last_field = php_scope_ini_target(last_entry());
    return (void *)(last_field - offsetof(engine_mysqli_globals, rolls_back_when_cached));
}
