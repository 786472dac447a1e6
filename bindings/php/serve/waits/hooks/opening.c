/* Learns whose each socket and pipe is, as it is opened. */
#include "hooks.h"

#include <fcntl.h>
#include <sys/socket.h>

/* A loop built on stream_select() needs the low numbers for its own sockets. */
int php_scope_move_high(int number)
{
    int error = errno;
    int moved = number < FD_SETSIZE ? fcntl(number, F_DUPFD_CLOEXEC, FD_SETSIZE) : -1;
    if (moved >= 0) {
        close(number);
    }
    errno = error;
    return moved >= 0 ? moved : number;
}

/* Returns the number that the socket ends up with. */
static int note_socket(int number, bool is_of_library)
{
    if (number < 0 || !php_scope_is_hooked()) {
        return number;
    }
    const php_scope_call_guard *guard = php_scope_direct_guard();
    guard = guard && guard->rule->has_driver ? guard : NULL;
    if (guard && guard->instance && guard->rule->avoids_select) {
        number = php_scope_move_high(number);
    }
    if (guard || is_of_library) {
        php_scope_give_to_driver(guard, number);
    } else {
        php_scope_own_socket(number);
    }
    return number;
}

static int note_pair(int result, int numbers[2], bool is_of_library)
{
    for (int i = 0; result == 0 && i < 2; i++) {
        numbers[i] = note_socket(numbers[i], is_of_library);
    }
    return result;
}

static int hook_socket(int domain, int type, int protocol)
{
    return note_socket(socket(domain, type, protocol), false);
}

static int hook_library_socket(int domain, int type, int protocol)
{
    return note_socket(socket(domain, type, protocol), true);
}

static int hook_socketpair(int domain, int type, int protocol, int numbers[2])
{
    return note_pair(socketpair(domain, type, protocol, numbers), numbers, false);
}

static int hook_library_socketpair(int domain, int type, int protocol, int numbers[2])
{
    return note_pair(socketpair(domain, type, protocol, numbers), numbers, true);
}

static int hook_accept4(int listener, struct sockaddr *address, socklen_t *size, int flags)
{
    return php_scope_await_transfer(listener, POLLIN)
               ? note_socket(accept4(listener, address, size, flags), false)
               : -1;
}

static int hook_accept(int listener, struct sockaddr *address, socklen_t *size)
{
    return hook_accept4(listener, address, size, 0);
}

static void note_pipe(int number)
{
    const php_scope_instance *opener = php_scope_opener();
    php_scope_assign_descriptor(number, PHP_SCOPE_PIPE, opener ? opener->number : 0, NULL);
}

static int hook_pipe2(int numbers[2], int flags)
{
    int result = pipe2(numbers, flags);
    if (result == 0 && php_scope_is_hooked()) {
        note_pipe(numbers[0]);
        note_pipe(numbers[1]);
    }
    return result;
}

static int hook_pipe(int numbers[2])
{
    return hook_pipe2(numbers, 0);
}

static FILE *hook_popen(const char *command, const char *mode)
{
    FILE *file = popen(command, mode); /* NOLINT(cert-env33-c): the caller's own call */
    if (file && php_scope_is_hooked()) {
        note_pipe(fileno(file));
    }
    return file;
}

void php_scope_note_closing(int number)
{
    php_scope_descriptor *known = php_scope_is_hooked() ? php_scope_find_descriptor(number) : NULL;
    if (known) {
        php_scope_assign_descriptor(number, PHP_SCOPE_UNKNOWN_DESCRIPTOR, 0, NULL);
        php_scope_lose_descriptor(known);
        php_scope_detach_turn(known);
    }
}

static int hook_close(int number)
{
    php_scope_note_closing(number);
    return close(number);
}

const php_scope_import php_scope_opening_hooks[] = {
    PHP_SCOPE_IMPORT("socket", hook_socket, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("socket", hook_library_socket, PHP_SCOPE_IN_CLIENTS),
    PHP_SCOPE_IMPORT("socketpair", hook_socketpair, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("socketpair", hook_library_socketpair, PHP_SCOPE_IN_CLIENTS),
    PHP_SCOPE_IMPORT("accept", hook_accept, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("accept4", hook_accept4, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("pipe", hook_pipe, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("pipe2", hook_pipe2, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("popen", hook_popen, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("close", hook_close, PHP_SCOPE_IN_PHP | PHP_SCOPE_IN_CLIENTS),
    {0},
};
