/* poll(), select(), the sleeps and flock(). */
#include "hooks.h"

#include <sys/file.h>
#include <sys/select.h>

static php_scope_time milliseconds(int count)
{
    return count < 0 ? PHP_SCOPE_NEVER : (php_scope_time)count * PHP_SCOPE_MILLISECOND;
}

static zend_never_inline int await_poll(struct pollfd *fds, nfds_t count, int timeout)
{
    php_scope_call_guard *guard = php_scope_direct_guard();
    if (!guard && count == 1 && !php_scope_may_transfer(fds->fd)) {
        return -1;
    }
    int ready = php_scope_await_unready(guard, fds, count, milliseconds(timeout));
    return ready == PHP_SCOPE_UNATTENDED ? poll(fds, count, timeout) : ready;
}

static zend_never_inline int poll_for_driver_or_aborted(struct pollfd *fds, nfds_t count,
                                                        int timeout)
{
    const php_scope_call_guard *guard = php_scope_direct_guard();
    for (nfds_t i = 0; guard && guard->rule->has_driver && i < count; i++) {
        php_scope_notice_driver_socket(guard, fds[i].fd);
    }
    int ready = guard && guard->is_aborted && timeout ? 0 : poll(fds, count, 0);
    return ready || !timeout ? ready : await_poll(fds, count, timeout);
}

static int hook_poll(struct pollfd *fds, nfds_t count, int timeout)
{
    if (!php_scope_is_hooked()) {
        return poll(fds, count, timeout);
    }
    const php_scope_call_guard *guard = php_scope_current_guard;
    if (guard && (guard->rule->has_driver || guard->is_aborted)) {
        return poll_for_driver_or_aborted(fds, count, timeout);
    }
    int ready = poll(fds, count, 0);
    return ready || !timeout ? ready : await_poll(fds, count, timeout);
}

/* What _FORTIFY_SOURCE makes of poll(). */
static int hook_checked_poll(struct pollfd *fds, nfds_t count, int timeout, size_t size)
{
    if (size / sizeof(*fds) < count) {
        abort();
    }
    return hook_poll(fds, count, timeout);
}

/* ---- select() ---- */

enum { SET_COUNT = 3 };
static const short asked[SET_COUNT] = {POLLIN, POLLOUT, POLLPRI};
static const short answered[SET_COUNT] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};

static nfds_t list_sets(fd_set *const *sets, int limit, struct pollfd *fds)
{
    nfds_t count = 0;
    for (int number = 0; number < limit; number++) {
        int events = 0;
        for (int i = 0; i < SET_COUNT; i++) {
            events |= sets[i] && FD_ISSET(number, sets[i]) ? asked[i] : 0;
        }
        if (events) {
            fds[count++] = (struct pollfd){number, (short)events, 0};
        }
    }
    return count;
}

static int fill_sets(fd_set *const *sets, const struct pollfd *fds, nfds_t count)
{
    int ready = 0;
    for (const struct pollfd *fd = fds; fd < fds + count; fd++) {
        if (fd->revents & POLLNVAL) {
            errno = EBADF;
            return -1;
        }
        for (int i = 0; i < SET_COUNT; i++) {
            if ((fd->events & asked[i]) && (fd->revents & answered[i])) {
                ready++;
            } else if (sets[i]) {
                FD_CLR(fd->fd, sets[i]);
            }
        }
    }
    return ready;
}

/* Not inlined, so that the event loop's own select() does not make room for the list. */
static zend_never_inline int await_sets(php_scope_call_guard *guard, fd_set *const *sets, int limit,
                                        const struct timeval *span)
{
    struct pollfd fds[FD_SETSIZE];
    nfds_t count = list_sets(sets, limit, fds);
    int ready = php_scope_await(guard, fds, count,
                                span ? php_scope_time_span(span->tv_sec, span->tv_usec * 1000)
                                     : PHP_SCOPE_NEVER);
    return ready < 0 ? ready : fill_sets(sets, fds, count);
}

static int hook_select(int limit, fd_set *read, fd_set *write, fd_set *except, struct timeval *span)
{
    php_scope_call_guard *guard = php_scope_hooked_guard();
    bool may_wait = guard && php_scope_current_request && limit >= 0 && limit <= FD_SETSIZE &&
                    (!span || (span->tv_sec >= 0 && span->tv_usec >= 0 && timerisset(span)));
    int ready = may_wait ? await_sets(guard, (fd_set *const[]){read, write, except}, limit, span)
                         : PHP_SCOPE_UNATTENDED;
    return ready == PHP_SCOPE_UNATTENDED ? select(limit, read, write, except, span) : ready;
}

/* ---- Sleeping ---- */

/* False if the caller should sleep by itself. A sleep that is aborted seems to be complete. */
static bool has_slept(time_t seconds, long nanoseconds)
{
    php_scope_call_guard *guard = php_scope_hooked_guard();
    int error = errno;
    php_scope_time span = php_scope_time_span(seconds, nanoseconds);
    bool is_done = guard && php_scope_await(guard, NULL, 0, span) != PHP_SCOPE_UNATTENDED;
    errno = error;
    return is_done;
}

static unsigned hook_sleep(unsigned seconds)
{
    return has_slept(seconds, 0) ? 0 : sleep(seconds);
}

static int hook_usleep(useconds_t span)
{
    return has_slept(span / 1000000, span % 1000000 * 1000L) ? 0 : usleep(span);
}

static int hook_nanosleep(const struct timespec *span, struct timespec *left)
{
    bool is_valid = span->tv_sec >= 0 && (php_scope_time)span->tv_nsec < PHP_SCOPE_SECOND;
    return is_valid && has_slept(span->tv_sec, span->tv_nsec) ? 0 : nanosleep(span, left);
}

/* ---- flock() ---- */

/* The kernel cannot tell when a lock is free, so this asks, less and less often. */
static int hook_flock(int number, int operation)
{
    const php_scope_time longest_pause = 50 * PHP_SCOPE_MILLISECOND;
    php_scope_call_guard *guard = operation & (LOCK_NB | LOCK_UN) ? NULL : php_scope_hooked_guard();
    php_scope_time pause = PHP_SCOPE_MILLISECOND;
    while (guard) {
        int result = flock(number, operation | LOCK_NB);
        if (result == 0 || errno != EWOULDBLOCK) {
            return result;
        }
        result = php_scope_await(guard, NULL, 0, pause);
        if (result == -1) {
            return result;
        }
        guard = result == PHP_SCOPE_UNATTENDED ? NULL : guard;
        pause = MIN(pause + pause / 2, longest_pause);
    }
    return flock(number, operation);
}

/* ---- curl's signal ---- */

/* curl_easy_perform() ignores SIGPIPE and restores it afterwards, which calls that overlap would do
 * out of order. PHP ignores it from the start, and curl sends with MSG_NOSIGNAL. */
static int hook_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    const php_scope_call_guard *guard = number == SIGPIPE ? php_scope_hooked_guard() : NULL;
    return sigaction(number, guard && guard->instance ? NULL : action, old);
}

enum { IN_PHP_OR_CLIENTS = PHP_SCOPE_IN_PHP | PHP_SCOPE_IN_CLIENTS };
enum { IN_PHP_OR_SQLITE = PHP_SCOPE_IN_PHP | PHP_SCOPE_IN_SQLITE };

const php_scope_import php_scope_polling_hooks[] = {
    PHP_SCOPE_IMPORT("poll", hook_poll, IN_PHP_OR_CLIENTS),
    PHP_SCOPE_IMPORT("__poll_chk", hook_checked_poll, IN_PHP_OR_CLIENTS),
    PHP_SCOPE_IMPORT("select", hook_select, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("sleep", hook_sleep, IN_PHP_OR_SQLITE),
    PHP_SCOPE_IMPORT("usleep", hook_usleep, IN_PHP_OR_SQLITE),
    PHP_SCOPE_IMPORT("nanosleep", hook_nanosleep, IN_PHP_OR_SQLITE),
    PHP_SCOPE_IMPORT("flock", hook_flock, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("sigaction", hook_sigaction, IN_PHP_OR_CLIENTS),
    {0},
};
