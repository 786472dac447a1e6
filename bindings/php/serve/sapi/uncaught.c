/* What becomes of an exception that reaches the top of a request. */
#include "sapi.h"

#include "../client/exchange.h"
#include "../stop.h"

bool php_scope_settle(php_scope_request *request)
{
    bool goes_on = true;
    php_scope_allow_calls_again();
    while (UNEXPECTED(EG(exception))) {
        zend_object *exception = EG(exception);
        if (instanceof_function(exception->ce, zend_ce_throwable)) {
            goes_on = goes_on && !Z_ISUNDEF(EG(user_exception_handler));
            php_scope_note_stop(request, PHP_SCOPE_STOPPED_BY_EXCEPTION);
            php_scope_handle_uncaught();
            php_scope_allow_calls_again();
            continue;
        }
        goes_on = false;
        php_scope_set_muted(request, false);
        php_scope_attribute_exit(php_scope_take_exception(), request);
        if (php_scope_is_exit_of(exception, request)) {
            OBJ_RELEASE(exception);
        } else {
            /* Its fiber was dropped, or the process is exiting: that goes on after the request. */
            php_scope_release_object(&request->failure);
            php_scope_fail(request, exception);
        }
    }
    return goes_on;
}
