/* The last line of defence inside OpenSSL and libpq, for code that reaches a stream without a
 * guard. By the time of a system call they have changed their state, or answered from a buffer. */
#include "hooks.h"

enum { CONNECTION_IS_CLOSED = 6 }; /* SSL_ERROR_ZERO_RETURN */

static struct {
    int (*socket_of)(const void *connection);
    int (*read)(void *connection, void *buffer, int size);
    int (*write)(void *connection, const void *bytes, int size);
    int (*error_of)(const void *connection, int result);
} tls;

static struct {
    int (*socket_of)(const void *connection);
    int (*close)(void *connection, int object);
    int (*read)(void *connection, int object, char *buffer, size_t size);
    int (*write)(void *connection, int object, const char *bytes, size_t size);
} large_objects;

static PHP_SCOPE_PER_THREAD const void *refused; /* if the last read or write was */
#define refused PHP_SCOPE_THREAD_COPY(refused)

/* ---- OpenSSL ---- */

static bool may_use_tls(const void *connection)
{
    if (!php_scope_is_hooked()) {
        return true;
    }
    refused = php_scope_may_transfer(tls.socket_of(connection)) ? NULL : connection;
    return !refused;
}

static int hook_tls_read(void *connection, void *buffer, int size)
{
    return may_use_tls(connection) ? tls.read(connection, buffer, size) : 0;
}

static int hook_tls_write(void *connection, const void *bytes, int size)
{
    return may_use_tls(connection) ? tls.write(connection, bytes, size) : 0;
}

/* php_openssl_sockop_io() would otherwise take the waiting call's "try again" for its own. */
static int hook_tls_error(const void *connection, int result)
{
    bool was_refused = result == 0 && php_scope_is_hooked() && connection == refused;
    return was_refused ? CONNECTION_IS_CLOSED : tls.error_of(connection, result);
}

/* ---- libpq's large objects ---- */

/* PQfn() does not notice that another call of its own is waiting for an answer. */
static bool is_awaited(const void *connection)
{
    const php_scope_descriptor *descriptor =
        php_scope_is_hooked() ? php_scope_find_descriptor(large_objects.socket_of(connection))
                              : NULL;
    return descriptor && php_scope_list_first(&descriptor->watches);
}

/* For a stream that is dropped. The end of the transaction closes the object. */
static int hook_close(void *connection, int object)
{
    return is_awaited(connection) ? -1 : large_objects.close(connection, object);
}

static bool may_use_object(const void *connection)
{
    if (is_awaited(connection)) {
        php_scope_refuse_busy();
        return false;
    }
    return !php_scope_is_hooked() ||
           php_scope_may_use_driver_socket(large_objects.socket_of(connection));
}

static int hook_read(void *connection, int object, char *buffer, size_t size)
{
    return may_use_object(connection) ? large_objects.read(connection, object, buffer, size) : -1;
}

static int hook_write(void *connection, int object, const char *bytes, size_t size)
{
    return may_use_object(connection) ? large_objects.write(connection, object, bytes, size) : -1;
}

/* ---- Setting up ---- */

static const php_scope_import no_hooks[] = {{0}};

const php_scope_import *php_scope_tls_hooks(void)
{
    static const php_scope_import hooks[] = {
        PHP_SCOPE_IMPORT("SSL_read", hook_tls_read, PHP_SCOPE_IN_PHP),
        PHP_SCOPE_IMPORT("SSL_write", hook_tls_write, PHP_SCOPE_IN_PHP),
        PHP_SCOPE_IMPORT("SSL_get_error", hook_tls_error, PHP_SCOPE_IN_PHP),
        {0},
    };
    const zend_module_entry *module = php_scope_module("openssl");
    bool has_all = module && php_scope_find_export(module, "SSL_get_fd", (void *)&tls.socket_of) &&
                   php_scope_find_export(module, "SSL_read", (void *)&tls.read) &&
                   php_scope_find_export(module, "SSL_write", (void *)&tls.write) &&
                   php_scope_find_export(module, "SSL_get_error", (void *)&tls.error_of);
    return has_all ? hooks : no_hooks;
}

const php_scope_import *php_scope_large_object_hooks(void)
{
    static const php_scope_import hooks[] = {
        PHP_SCOPE_IMPORT("lo_close", hook_close, PHP_SCOPE_IN_PHP),
        PHP_SCOPE_IMPORT("lo_read", hook_read, PHP_SCOPE_IN_PHP),
        PHP_SCOPE_IMPORT("lo_write", hook_write, PHP_SCOPE_IN_PHP),
        {0},
    };
    const zend_module_entry *module = php_scope_module("pdo_pgsql");
    bool has_all = module &&
                   php_scope_find_export(module, "PQsocket", (void *)&large_objects.socket_of) &&
                   php_scope_find_export(module, "lo_close", (void *)&large_objects.close) &&
                   php_scope_find_export(module, "lo_read", (void *)&large_objects.read) &&
                   php_scope_find_export(module, "lo_write", (void *)&large_objects.write);
    return has_all ? hooks : no_hooks;
}
