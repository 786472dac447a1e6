#include "boundary.h"

PHP_SCOPE_PER_THREAD const php_scope_boundary_hook *php_scope_boundary_template;
PHP_SCOPE_PER_THREAD bool php_scope_boundary_is_armed_template;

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
