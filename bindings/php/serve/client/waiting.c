#include "waiting.h"

#include "../../state/swoole.h"
#include "../stop.h"
#include "exchange.h"
#include "safe_points.h"

#include "ext/standard/file.h"

static bool may_wait(void)
{
    const php_scope_request *request = php_scope_current_request;
    return request && request->exchange && !request->failure && php_scope_can_suspend() &&
           (EG(active_fiber)
                ? !php_scope_is_collector(EG(active_fiber))
                : EG(current_fiber_context) == request->context || php_scope_is_in_coroutine());
}

static bool sleep_in_exchange(double seconds, bool is_essential)
{
    php_scope_request *request = php_scope_current_request;
    if (!request || !php_scope_can_suspend()) {
        return false;
    }
    bool slept = php_scope_exchange_sleep(request, seconds);
    if (is_essential && request->failure && request->phase < PHP_SCOPE_FLUSHING) {
        php_scope_throw_exit();
    }
    return slept && (request->exchange || !is_essential);
}

bool php_scope_wait_for_fiber(bool (*is_over)(php_scope_wait *wait), void *subject)
{
    php_scope_wait wait = {is_over, subject, .limit = (double)FG(default_socket_timeout)};
    return php_scope_wait_for(&wait) == PHP_SCOPE_WAIT_OVER;
}

static bool set_waiter(void)
{
    static const php_scope_waiter_hook hook = {may_wait, sleep_in_exchange};
    php_scope_waiter = &hook;
    return true;
}

const php_scope_feature php_scope_waiting_feature = {.startup = set_waiter};
