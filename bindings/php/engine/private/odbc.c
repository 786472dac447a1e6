#include "odbc.h"

#include "../ini.h"
#include "../modules.h"

static const zend_ini_entry *cursor_entry(void)
{
    return php_scope_ini_entry("odbc.default_cursortype");
}

const char *php_scope_probe_odbc(void)
{
    size_t offset = php_scope_module("odbc")->globals_size - sizeof(engine_odbc_globals);
    return php_scope_ini_is_at(cursor_entry(), offset) ? NULL : "zend_odbc_globals";
}

engine_odbc_globals *php_scope_odbc_globals(void)
{
    return php_scope_ini_target(cursor_entry());
}
