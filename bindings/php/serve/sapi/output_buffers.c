/* Ends a request's output buffers. */
#include "sapi.h"

#include "../client/exchange.h"
#include "../client/waiting.h"

static bool is_in_no_handler(php_scope_wait *wait)
{
    (void)wait;
    return !OG(running);
}

/* php_output_lock_error() is fatal while another fiber is suspended in an output handler. */
static bool wait_for_output_handler(php_scope_request *request)
{
    php_scope_wait_for_fiber(is_in_no_handler, NULL);
    if (OG(running) && !EG(exception)) {
        php_scope_fail_with_error(request, "A fiber of the request stayed in an output handler");
    }
    php_scope_settle(request);
    return !OG(running);
}

/* One at a time: other fibers may run while each is written. */
void php_scope_end_output_buffers(php_scope_request *request)
{
    while (OG(active) && wait_for_output_handler(request) && OG(active)) {
        if (!php_scope_end_default_buffer()) {
            OG(active)->flags |= PHP_OUTPUT_HANDLER_REMOVABLE;
            php_output_end();
        }
        php_scope_settle(request);
    }
}
