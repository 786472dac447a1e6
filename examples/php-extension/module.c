/* An extension that keeps state per scope, and has coroutines of its own. */
#include "example.h"

#include "zend_closures.h"

#include "example_arginfo.h"

const php_scope_api *example_scopes;

bool example_check(scope_status_t status)
{
    if (status != SCOPE_OK) {
        zend_throw_error(NULL, "%s", example_scopes->status_message(status));
    }
    return status == SCOPE_OK;
}

bool example_take_closure(zend_execute_data *execute_data, zval *closure)
{
    zval *argument = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "O", &argument, zend_ce_closure) == FAILURE) {
        return false;
    }
    if (!Z_ISUNDEF_P(closure)) {
        zend_throw_error(NULL, "Cannot call the constructor twice");
        return false;
    }
    ZVAL_COPY(closure, argument);
    return true;
}

static PHP_MINIT_FUNCTION(scope_example)
{
    (void)type, (void)module_number;
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    example_scopes = php_scope_find_api();
    if (!example_scopes) {
        return FAILURE;
    }
    scope_status_t status = example_register_counter();
    if (status == SCOPE_OK) {
        status = example_register_json_error();
    }
    if (status == SCOPE_OK) {
        status = example_register_request_tag();
    }
    if (status != SCOPE_OK) {
        zend_error(E_CORE_WARNING, "scope_example: %s", example_scopes->status_message(status));
        return FAILURE;
    }
    example_init_coroutine(register_class_ScopeExample_Coroutine());
    example_init_task(register_class_ScopeExample_Task());
    return SUCCESS;
}

static PHP_RINIT_FUNCTION(scope_example)
{
    (void)type, (void)module_number;
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    return SUCCESS;
}

static PHP_RSHUTDOWN_FUNCTION(scope_example)
{
    (void)type, (void)module_number;
    example_clear_tag();
    return SUCCESS;
}

/* clang-format off */
static const zend_module_dep dependencies[] = {
    ZEND_MOD_REQUIRED("json")
    ZEND_MOD_REQUIRED("scope")
    ZEND_MOD_END
};
/* clang-format on */

zend_module_entry scope_example_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    NULL,
    dependencies,
    "scope_example",
    ext_functions,
    PHP_MINIT(scope_example),
    NULL,
    PHP_RINIT(scope_example),
    PHP_RSHUTDOWN(scope_example),
    NULL,
    NO_VERSION_YET,
    STANDARD_MODULE_PROPERTIES,
};

#ifdef ZTS
ZEND_TSRMLS_CACHE_DEFINE()
#endif
ZEND_GET_MODULE(scope_example)
