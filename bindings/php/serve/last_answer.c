/* If no guard was beneath a request's fatal error, the process ends, but that request is answered.
 */
#include "client/exchange.h"
#include "guard.h"
#include "life_cycle.h"

static void end_request(void *argument)
{
    php_scope_request *request = argument;
    zend_execute_data bare;
    php_scope_enter_bare_frame(&bare);
    request->caller = php_scope_root();
    request->context = EG(current_fiber_context);
    request->frame = &bare;
    /* What was half done stays so. */
    OG(running) = NULL;
    PG(during_request_startup) = false;
    if (request->is_writing) {
        php_scope_lose_client(request);
    }
    php_scope_end_request(request);
}

static void answer_failed_request(void)
{
    php_scope_request *failed = php_scope_failed_request();
    if (failed && failed->phase < PHP_SCOPE_FLUSHING) {
        /* The event loop must not run again. */
        zend_fiber_switch_block();
        zend_try
        {
            php_scope_run(failed->scope, end_request, failed);
        }
        zend_end_try();
        zend_fiber_switch_unblock();
        EG(current_execute_data) = NULL;
    }
}

const php_scope_feature php_scope_last_answer_feature = {.deactivate = answer_failed_request};
