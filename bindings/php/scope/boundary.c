#include "boundary.h"

PHP_SCOPE_QUICK_TLS const php_scope_boundary_hook *php_scope_boundary_storage;
PHP_SCOPE_QUICK_TLS bool php_scope_boundary_is_armed_storage;

void php_scope_cross_armed_boundary(zval *result)
{
    php_scope_boundary->crossed();
    if (result && Z_ISUNDEF_P(result) && !EG(exception)) {
        ZVAL_NULL(result);
    }
}

void php_scope_boundary_recovered(void)
{
    if (php_scope_boundary) {
        php_scope_boundary->recovered();
    }
}
