/* Scope\request_scope(). */
#include "request.h"

#include "request_scope_arginfo.h"

ZEND_FUNCTION(Scope_request_scope)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const php_scope_request *request = php_scope_current_request;
    if (!request) {
        RETURN_NULL();
    }
    RETURN_OBJ_COPY(php_scope_object_of(request->scope ? request->scope : php_scope_current()));
}

static bool declare(void)
{
    return php_scope_add_functions(NULL, ext_functions);
}

const php_scope_feature php_scope_request_scope_feature = {.startup = declare};
