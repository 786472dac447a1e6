#include "watched_sockets.h"

#include "../../scope/call.h"

typedef struct watched_socket {
    php_scope_sleeper sleeper;
    zend_resource *stream;
    zend_object *listener;
    int number;
} watched_socket;

static PHP_SCOPE_PER_THREAD HashTable *by_stream;
#define by_stream PHP_SCOPE_THREAD_COPY(by_stream)

static bool begin_sleep(watched_socket *socket)
{
    const struct pollfd readable = {socket->number, POLLIN, 0};
    return php_scope_begin_sleep(&socket->sleeper, &readable, 1, PHP_SCOPE_NEVER);
}

static void sleep_again(watched_socket *socket)
{
    php_scope_end_sleep(&socket->sleeper);
    if (!begin_sleep(socket)) {
        php_scope_wake(&socket->sleeper);
    }
}

static void call_closure(void *listener)
{
    php_scope_call_closure(listener, NULL, NULL);
}

static void call_listener(php_scope_sleeper *sleeper)
{
    watched_socket *socket = PHP_SCOPE_LINKED(sleeper, watched_socket, sleeper);
    /* The number of a closed stream may be another's. */
    if (!socket->stream->ptr) {
        php_scope_unwatch_socket(socket->stream);
        return;
    }
    /* Before the call, which may suspend, fork, or stop the watching. */
    sleep_again(socket);
    /* If it suspends, or runs a loop of its own, the others must not wait for it. */
    if (php_scope_has_ready()) {
        php_scope_signal_poller();
    }
    /* A request may be turning the loop, and this is another client. */
    if (EXPECTED(php_scope_current() == php_scope_root())) {
        call_closure(socket->listener);
    } else {
        php_scope_run(php_scope_root(), call_closure, socket->listener);
    }
}

static void free_socket(zval *entry)
{
    watched_socket *socket = Z_PTR_P(entry);
    php_scope_end_sleep(&socket->sleeper);
    php_scope_loop.watched_sockets--;
    zend_list_delete(socket->stream);
    OBJ_RELEASE(socket->listener);
    efree(socket);
}

bool php_scope_watch_socket(zend_resource *stream, int number, zend_object *listener)
{
    if (!php_scope_loop.watch || !php_scope_has_own_poller()) {
        return false;
    }
    if (!by_stream) {
        ALLOC_HASHTABLE(by_stream);
        zend_hash_init(by_stream, 0, NULL, free_socket, false);
        zend_hash_real_init_mixed(by_stream);
    }
    GC_ADDREF(listener);
    watched_socket *socket = zend_hash_index_find_ptr(by_stream, (zend_ulong)stream->handle);
    if (socket) {
        zend_object *replaced = socket->listener;
        socket->listener = listener;
        /* It may be in the poller of the parent process only. */
        sleep_again(socket);
        OBJ_RELEASE(replaced);
        return true;
    }
    socket = emalloc(sizeof(*socket));
    *socket = (watched_socket){{.go_on = call_listener}, stream, listener, number};
    GC_ADDREF(stream);
    zend_hash_index_add_new_ptr(by_stream, (zend_ulong)stream->handle, socket);
    php_scope_loop.watched_sockets++;
    if (!begin_sleep(socket)) {
        php_scope_unwatch_socket(stream);
        return false;
    }
    php_scope_set_watching(true);
    return true;
}

bool php_scope_unwatch_socket(const zend_resource *stream)
{
    if (!by_stream || zend_hash_index_del(by_stream, (zend_ulong)stream->handle) == FAILURE) {
        return false;
    }
    if (php_scope_is_poller_idle()) {
        php_scope_set_watching(false);
    }
    return true;
}

void php_scope_forget_watched_sockets(void)
{
    HashTable *sockets = by_stream;
    by_stream = NULL;
    if (sockets) {
        zend_hash_destroy(sockets);
        FREE_HASHTABLE(sockets);
    }
}
