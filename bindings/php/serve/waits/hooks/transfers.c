/* Reads, writes and connect() on descriptors in blocking mode, which no poll() precedes. */
#include "hooks.h"

#include <fcntl.h>
#include <sys/socket.h>

#ifndef ZTS
uintptr_t php_scope_hooked_thread;
#endif

static bool is_blocking(int number)
{
    return !(fcntl(number, F_GETFL) & O_NONBLOCK);
}

static php_scope_time timeout_of(int number, short event)
{
    struct timeval span = {0};
    socklen_t size = sizeof(span);
    getsockopt(number, SOL_SOCKET, event == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &span, &size);
    return timerisset(&span) ? php_scope_time_span(span.tv_sec, span.tv_usec * 1000)
                             : PHP_SCOPE_NEVER;
}

/* As poll() for one descriptor, or PHP_SCOPE_UNATTENDED. Running out of time sets EAGAIN. */
static int await_blocking(int number, short event)
{
    struct pollfd fd = {number, event, 0};
    int ready = is_blocking(number)
                    ? php_scope_await(php_scope_direct_guard(), &fd, 1, timeout_of(number, event))
                    : PHP_SCOPE_UNATTENDED;
    if (ready == 0) {
        errno = EAGAIN;
    }
    return ready;
}

/* The server's own sockets do not block, and should cost nothing more. */
static bool is_in_request(void)
{
    return php_scope_is_hooked() && php_scope_current_request;
}

bool php_scope_await_transfer(int number, short event)
{
    if (!is_in_request() || poll(&(struct pollfd){number, event, 0}, 1, 0)) {
        return true;
    }
    int error = errno;
    int ready = await_blocking(number, event);
    if (ready == 0 || ready == -1) {
        return false;
    }
    errno = error;
    return true;
}

/* The last line of defence, for functions that take a stream and have no guard. */
static bool is_refused(int number)
{
    const php_scope_descriptor *known = php_scope_find_descriptor(number);
    if (!known || known->use != PHP_SCOPE_SOCKET || !EG(current_execute_data)) {
        return false;
    }
    bool is_allowed = php_scope_may_use_socket(number);
    if (is_allowed && !php_scope_is_busy(php_scope_key_of_socket(number))) {
        return false;
    }
    if (is_allowed) {
        php_scope_refuse_busy();
    }
    errno = EBADF;
    return true;
}

bool php_scope_may_transfer(int number)
{
    const php_scope_call_guard *guard = php_scope_direct_guard();
    if (guard && guard->rule->has_driver) {
        php_scope_notice_driver_socket(guard, number);
    }
    return (guard && !guard->rule->has_driver) || !is_refused(number);
}

/* As nearly always for a stream: its guard has checked the socket, and poll() does the waiting. */
static zend_always_inline bool needs_nothing(int flags)
{
    const php_scope_call_guard *guard = flags == MSG_DONTWAIT ? php_scope_hooked_guard() : NULL;
    return guard && !guard->rule->has_driver;
}

/* ---- Reading ---- */

static zend_always_inline bool may_receive(int number, int flags)
{
    /* A peek is how PHP finds out whether a socket in a pool is alive. */
    return !php_scope_is_hooked() ||
           (((flags & MSG_PEEK) || php_scope_may_transfer(number)) &&
            ((flags & (MSG_DONTWAIT | MSG_OOB)) || php_scope_await_transfer(number, POLLIN)));
}

static bool is_stream_socket(int number)
{
    int type = 0;
    socklen_t size = sizeof(type);
    return getsockopt(number, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

static ssize_t receive_all(int number, char *buffer, size_t size, int flags)
{
    size_t done = 0;
    ssize_t got = 0;
    do {
        got = may_receive(number, flags) ? recv(number, buffer + done, size - done, flags) : -1;
        done += got > 0 ? (size_t)got : 0;
    } while (got > 0 && done < size);
    return done ? (ssize_t)done : got;
}

static zend_never_inline ssize_t receive(int number, void *buffer, size_t size, int flags)
{
    if (UNEXPECTED((flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL) && is_in_request() &&
        is_stream_socket(number)) {
        return receive_all(number, buffer, size, flags & ~MSG_WAITALL);
    }
    return may_receive(number, flags) ? recv(number, buffer, size, flags) : -1;
}

static ssize_t hook_recv(int number, void *buffer, size_t size, int flags)
{
    return needs_nothing(flags) ? recv(number, buffer, size, flags)
                                : receive(number, buffer, size, flags);
}

static ssize_t hook_checked_recv(int number, void *buffer, size_t size, size_t room, int flags)
{
    if (size > room) {
        abort();
    }
    return hook_recv(number, buffer, size, flags);
}

/* libpq's sockets never block, and it may find one alive without polling. */
static ssize_t hook_library_recv(int number, void *buffer, size_t size, int flags)
{
    const php_scope_call_guard *guard = php_scope_hooked_guard();
    if (guard && guard->rule->has_driver) {
        php_scope_notice_driver_socket(guard, number);
    }
    return recv(number, buffer, size, flags);
}

static ssize_t hook_recvfrom(int number, void *buffer, size_t size, int flags,
                             struct sockaddr *address, socklen_t *address_size)
{
    return may_receive(number, flags) ? recvfrom(number, buffer, size, flags, address, address_size)
                                      : -1;
}

static ssize_t hook_recvmsg(int number, struct msghdr *message, int flags)
{
    return may_receive(number, flags) ? recvmsg(number, message, flags) : -1;
}

static php_scope_descriptor_use use_in_request(int number)
{
    const php_scope_descriptor *known = is_in_request() ? php_scope_find_descriptor(number) : NULL;
    return known ? known->use : PHP_SCOPE_UNKNOWN_DESCRIPTOR;
}

static ssize_t hook_read(int number, void *buffer, size_t size)
{
    return use_in_request(number) != PHP_SCOPE_PIPE || php_scope_await_transfer(number, POLLIN)
               ? read(number, buffer, size)
               : -1;
}

static ssize_t hook_checked_read(int number, void *buffer, size_t size, size_t room)
{
    if (size > room) {
        abort();
    }
    return hook_read(number, buffer, size);
}

/* ---- Writing ---- */

/* In blocking mode the kernel would send all of it. */
static ssize_t send_all(int number, const char *bytes, size_t size, int flags,
                        const struct sockaddr *address, socklen_t address_size)
{
    size_t done = 0;
    int pace = MSG_DONTWAIT;
    for (;;) {
        ssize_t sent =
            sendto(number, bytes + done, size - done, flags | pace, address, address_size);
        done += sent > 0 ? (size_t)sent : 0;
        bool is_full = sent < 0 ? errno == EAGAIN : done < size;
        int ready = is_full && pace ? await_blocking(number, POLLOUT) : 0;
        if (ready == 0 || ready == -1) {
            return done || sent == 0 ? (ssize_t)done : -1;
        }
        pace = ready == PHP_SCOPE_UNATTENDED ? 0 : pace;
    }
}

static zend_never_inline ssize_t hook_sendto(int number, const void *bytes, size_t size, int flags,
                                             const struct sockaddr *address, socklen_t address_size)
{
    bool is_hooked = php_scope_is_hooked();
    if (is_hooked && !php_scope_may_transfer(number)) {
        return -1;
    }
    return is_hooked && !(flags & MSG_DONTWAIT) && php_scope_current_request
               ? send_all(number, bytes, size, flags, address, address_size)
               : sendto(number, bytes, size, flags, address, address_size);
}

static ssize_t hook_send(int number, const void *bytes, size_t size, int flags)
{
    return needs_nothing(flags) ? send(number, bytes, size, flags)
                                : hook_sendto(number, bytes, size, flags, NULL, 0);
}

static ssize_t hook_sendmsg(int number, const struct msghdr *message, int flags)
{
    return (flags & MSG_DONTWAIT) || php_scope_await_transfer(number, POLLOUT)
               ? sendmsg(number, message, flags)
               : -1;
}

/* A pipe that is writable has room for PIPE_BUF bytes. */
static ssize_t write_to_pipe(int number, const char *bytes, size_t size)
{
    size_t done = 0;
    ssize_t written = 0;
    do {
        written = php_scope_await_transfer(number, POLLOUT)
                      ? write(number, bytes + done, MIN(size - done, PIPE_BUF))
                      : -1;
        done += written > 0 ? (size_t)written : 0;
    } while (written > 0 && done < size);
    return done ? (ssize_t)done : written;
}

static ssize_t hook_write(int number, const void *bytes, size_t size)
{
    php_scope_descriptor_use use = use_in_request(number);
    const php_scope_call_guard *guard = use ? php_scope_direct_guard() : NULL;
    if (guard && use == PHP_SCOPE_SOCKET && !guard->rule->has_driver) {
        return hook_send(number, bytes, size, 0);
    }
    return use == PHP_SCOPE_PIPE ? write_to_pipe(number, bytes, size) : write(number, bytes, size);
}

/* ---- Connecting ---- */

static int connect_without_blocking(int number, const struct sockaddr *address, socklen_t size)
{
    int mode = fcntl(number, F_GETFL);
    fcntl(number, F_SETFL, mode | O_NONBLOCK);
    int result = connect(number, address, size);
    int error = errno;
    fcntl(number, F_SETFL, mode);
    errno = error;
    return result;
}

static int finish_connecting(php_scope_call_guard *guard, int number)
{
    struct pollfd fd = {number, POLLOUT, 0};
    int ready = php_scope_await(guard, &fd, 1, timeout_of(number, POLLOUT));
    ready = ready == PHP_SCOPE_UNATTENDED ? poll(&fd, 1, -1) : ready;
    int error = ready ? errno : EINPROGRESS;
    socklen_t size = sizeof(error);
    if (ready > 0) {
        getsockopt(number, SOL_SOCKET, SO_ERROR, &error, &size);
    }
    errno = error;
    return error ? -1 : 0;
}

static int hook_connect(int number, const struct sockaddr *address, socklen_t size)
{
    php_scope_call_guard *guard = php_scope_hooked_guard();
    while (guard && is_blocking(number) && php_scope_would_attend(guard)) {
        int result = connect_without_blocking(number, address, size);
        if (result == 0 || (errno != EINPROGRESS && errno != EAGAIN)) {
            return result;
        }
        if (errno == EINPROGRESS) {
            return finish_connecting(guard, number);
        }
        /* A Unix socket's backlog is full, and poll() cannot tell when that ends. */
        if (php_scope_await(guard, NULL, 0, 5 * PHP_SCOPE_MILLISECOND) == -1) {
            return -1;
        }
    }
    return connect(number, address, size);
}

const php_scope_import php_scope_transfer_hooks[] = {
    PHP_SCOPE_IMPORT("recv", hook_recv, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("recv", hook_library_recv, PHP_SCOPE_IN_CLIENTS),
    PHP_SCOPE_IMPORT("__recv_chk", hook_checked_recv, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("recvfrom", hook_recvfrom, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("recvmsg", hook_recvmsg, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("read", hook_read, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("__read_chk", hook_checked_read, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("send", hook_send, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("sendto", hook_sendto, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("sendmsg", hook_sendmsg, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("write", hook_write, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("connect", hook_connect, PHP_SCOPE_IN_PHP),
    {0},
};
