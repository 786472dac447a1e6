#include "boundary.h"

TSRM_TLS const php_scope_boundary_hook *php_scope_boundary;
TSRM_TLS bool php_scope_boundary_is_armed;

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
