#include "openssl.h"

#include "../modules.h"

/* openssl_error_string() takes one code from the queue, and returns false for a zero. */
static bool takes_from_queue(engine_openssl_globals *globals)
{
    engine_openssl_errors *kept = globals->errors;
    engine_openssl_errors sample = {.top = 1};
    zval result;
    globals->errors = &sample;
    bool was_called = php_scope_call_internal("openssl_error_string", &result);
    globals->errors = kept;
    return was_called && sample.bottom == 1;
}

const char *php_scope_probe_openssl(void)
{
    const zend_module_entry *module = php_scope_module("openssl");
    bool matches = module->globals_size >= sizeof(engine_openssl_globals) &&
                   takes_from_queue(php_scope_module_globals(module));
    return matches ? NULL : "zend_openssl_globals";
}
