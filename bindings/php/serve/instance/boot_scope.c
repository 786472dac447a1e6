/* Scope\boot_scope(). */
#include "tenancy.h"

#include "boot_scope_arginfo.h"

ZEND_FUNCTION(Scope_boot_scope)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const php_scope_record *record = php_scope_record_of(php_scope_tenancy_of(php_scope_current()));
    RETURN_OBJ_COPY(record && record->boot_scope ? record->boot_scope
                                                 : php_scope_object_of(php_scope_root()));
}

static bool declare(void)
{
    return php_scope_add_functions(NULL, ext_functions);
}

const php_scope_feature php_scope_boot_scope_feature = {.startup = declare};
