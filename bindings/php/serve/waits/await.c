#include "await.h"

#include "ownership.h"
#include "suspension.h"

#include "main/php_main.h"

PHP_SCOPE_PER_THREAD uint32_t php_scope_live_requests_template;

static int ready_now(struct pollfd *fds, nfds_t count)
{
    return count ? poll(fds, count, 0) : 0;
}

/* An error from poll() will not do for a connection. php_openssl_sockop_io() ignores it, and
 * php_sockop_read() leaves the answer for the stream's next user. */
static int give_up(const php_scope_call_guard *guard, struct pollfd *fds, nfds_t count)
{
    bool only_watches = guard ? guard->rule->only_watches : count > 1;
    unsigned forks = guard && guard->hold ? guard->hold->forks : php_scope_forks;
    bool has_severed = false;
    for (nfds_t i = 0; !only_watches && i < count; i++) {
        has_severed |= php_scope_sever_socket(fds[i].fd, forks);
    }
    int ready = has_severed ? ready_now(fds, count) : 0;
    errno = ECANCELED;
    return ready ? ready : -1;
}

/* ---- Blocking ---- */

/* What it waits for may be a lock that a suspended request holds, and can never give up. */
static bool is_bounded(const php_scope_call_guard *guard)
{
    const php_scope_rule *rule = guard ? guard->rule : NULL;
    const php_scope_request *request = php_scope_current_request;
    bool is_counted = request && !php_scope_is_boot(request) && request->phase != PHP_SCOPE_ENDED;
    bool may_be_loop = !request && (!rule || (rule->only_watches && !rule->has_driver));
    return !may_be_loop && !(rule && rule->only_sleeps) &&
           (php_scope_live_requests > is_counted || php_scope_loop.waiting_calls) &&
           INI_FLT("scope.blocking_timeout") > 0;
}

static php_scope_time limit_of(php_scope_call_guard *guard)
{
    if (guard && guard->gives_up_at) {
        return guard->gives_up_at;
    }
    double seconds = MIN(INI_FLT("scope.blocking_timeout"), INT32_MAX);
    php_scope_time limit = php_scope_time_after((php_scope_time)(seconds * PHP_SCOPE_SECOND));
    if (guard) {
        guard->gives_up_at = limit;
    }
    return limit;
}

static void log_giving_up(void)
{
    char *message = NULL;
    spprintf(&message, 0,
             "scope: gave up on a call in %s on line %u, which could not suspend and kept other "
             "requests waiting (scope.blocking_timeout is %g seconds)",
             zend_get_executed_filename(), zend_get_executed_lineno(),
             INI_FLT("scope.blocking_timeout"));
    php_log_err(message);
    efree(message);
}

static int block(php_scope_call_guard *guard, struct pollfd *fds, nfds_t count,
                 php_scope_time deadline)
{
    php_scope_time limit = is_bounded(guard) ? limit_of(guard) : PHP_SCOPE_NEVER;
    php_scope_time end = MIN(deadline, limit);
    php_scope_time now = php_scope_clock();
    struct timespec span = php_scope_timespec(end > now ? end - now : 0);
    int ready = ppoll(fds, count, end == PHP_SCOPE_NEVER ? NULL : &span, NULL);
    if (ready || deadline <= limit) {
        return ready;
    }
    log_giving_up();
    if (guard) {
        guard->is_aborted = true;
    }
    return give_up(guard, fds, count);
}

/* ---- Suspending ---- */

static bool may_suspend(const php_scope_call_guard *guard)
{
    return !guard->rule->never_suspends && php_scope_may_suspend(guard);
}

static bool is_own(const php_scope_call_guard *guard, const php_scope_descriptor *descriptor)
{
    if (descriptor->use != PHP_SCOPE_DRIVER_SOCKET) {
        return !guard->rule->has_driver && descriptor->owner == guard->instance->number;
    }
    /* A large object's stream uses its database's. */
    return guard->rule->has_driver ||
           (guard->connection && descriptor->list == &guard->connection->sockets);
}

/* A call may come upon a descriptor that it has not named. */
static bool are_own(const php_scope_call_guard *guard, const struct pollfd *fds, nfds_t count)
{
    for (nfds_t i = 0; !guard->rule->only_watches && i < count; i++) {
        const php_scope_descriptor *descriptor = php_scope_find_descriptor(fds[i].fd);
        if (!descriptor || !is_own(guard, descriptor)) {
            return false;
        }
    }
    return true;
}

static int suspend_or_block(php_scope_call_guard *guard, struct pollfd *fds, nfds_t count,
                            php_scope_time deadline)
{
    /* A filter is given the stream, and may pass it on. */
    if (guard->rule->opens && count == 1) {
        php_scope_claim_turn(php_scope_hold_of(guard), php_scope_key_of_socket(fds->fd));
    }
    do {
        if (!php_scope_suspend(guard, fds, count, deadline)) {
            break;
        }
        if (UNEXPECTED(guard->hold->sleeper.has_lost_descriptor) && !guard->rule->only_watches) {
            errno = EBADF;
            return -1;
        }
        if (guard->is_aborted) {
            return give_up(guard, fds, count);
        }
        int ready = ready_now(fds, count);
        if (ready || php_scope_clock() >= deadline) {
            return ready;
        }
    } while (may_suspend(guard));
    return block(guard, fds, count, deadline);
}

int php_scope_await_unready(php_scope_call_guard *guard, struct pollfd *fds, nfds_t count,
                            php_scope_time timeout)
{
    if (guard && UNEXPECTED(guard->is_aborted)) {
        return give_up(guard, fds, count);
    }
    if (guard && guard->instance && are_own(guard, fds, count) && may_suspend(guard)) {
        return suspend_or_block(guard, fds, count, php_scope_time_after(timeout));
    }
    return is_bounded(guard) ? block(guard, fds, count, php_scope_time_after(timeout))
                             : PHP_SCOPE_UNATTENDED;
}

bool php_scope_would_attend(php_scope_call_guard *guard)
{
    return guard && (guard->is_aborted || may_suspend(guard) || is_bounded(guard));
}

bool php_scope_await_event(php_scope_call_guard *guard, int number)
{
    struct pollfd event = {number, POLLIN, 0};
    while (!guard->is_aborted && !event.revents) {
        if (may_suspend(guard)) {
            suspend_or_block(guard, &event, 1, PHP_SCOPE_NEVER);
        } else {
            block(guard, &event, 1, PHP_SCOPE_NEVER);
        }
    }
    return event.revents;
}
