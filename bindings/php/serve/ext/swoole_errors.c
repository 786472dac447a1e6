/* For a misuse, such as two coroutines on one socket, Swoole throws a Swoole\Error, prints it and
 * ends the process (fatal_error() in php_swoole.cc). In a request that becomes a fatal error of
 * PHP's, which lets the other requests finish. */
#include "../request.h"

#include "zend_exceptions.h"

static zend_class_entry *error_ce;
static __typeof__(zend_throw_exception_hook) next_hook;

static bool is_in_internal_function(void)
{
    const zend_execute_data *frame = EG(current_execute_data);
    return frame && frame->func && !ZEND_USER_CODE(frame->func->type);
}

static void on_throw(zend_object *exception)
{
    if (UNEXPECTED(exception && exception->ce == error_ce) && php_scope_current_request &&
        is_in_internal_function()) {
        zval unused;
        zend_object *error = php_scope_take_exception();
        zend_string *message = zval_get_string(zend_read_property_ex(
            zend_ce_error, error, ZSTR_KNOWN(ZEND_STR_MESSAGE), true, &unused));
        OBJ_RELEASE(error);
        zend_error_noreturn(E_ERROR, "%s", ZSTR_VAL(message));
    }
    if (next_hook) {
        next_hook(exception);
    }
}

static bool watch_throws(void)
{
    error_ce = php_scope_find_class("swoole\\error");
    next_hook = zend_throw_exception_hook;
    zend_throw_exception_hook = on_throw;
    return true;
}

static void remove_hook(void)
{
    if (zend_throw_exception_hook == on_throw) {
        zend_throw_exception_hook = next_hook;
    }
}

const php_scope_feature php_scope_swoole_errors_feature = {
    .module = "swoole",
    .startup = watch_throws,
    .shutdown = remove_hook,
};
