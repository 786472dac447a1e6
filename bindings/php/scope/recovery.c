/* Back to the root scope before the shutdown functions run. A generator's step does not pay to
 * catch the jump that a fatal error makes, so its scope may still be current then. */
#include "runtime.h"

#include "../engine/shutdown_functions.h"

static zend_internal_function recovery;

static ZEND_NAMED_FUNCTION(recover)
{
    (void)execute_data, (void)return_value;
    if (EG(flags) & EG_FLAGS_IN_SHUTDOWN) {
        php_scope_recover();
    }
}

static bool describe_function(void)
{
    recovery.type = ZEND_INTERNAL_FUNCTION;
    recovery.function_name = ZSTR_EMPTY_ALLOC();
    recovery.handler = recover;
    return true;
}

static void register_first(void)
{
    if (!(EG(flags) & EG_FLAGS_IN_SHUTDOWN)) {
        php_scope_prepend_shutdown_function(&recovery);
    }
}

const php_scope_feature php_scope_recovery_feature = {
    .startup = describe_function,
    .first_use = register_first,
};
