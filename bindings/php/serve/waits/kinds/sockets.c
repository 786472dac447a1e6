/* ext/sockets. */
#include "kinds.h"

/* After select(), PHP looks at each of them again, and expects it to be open. */
bool php_scope_uses_selected(php_scope_call_guard *guard,
                             bool (*uses)(php_scope_call_guard *guard, zval *value))
{
    for (uint32_t position = 1; position <= 3; position++) {
        zval *selected = php_scope_argument(guard, position);
        ZVAL_DEREF(selected);
        if (Z_TYPE_P(selected) != IS_ARRAY) {
            continue;
        }
        zval *value = NULL;
        ZEND_HASH_FOREACH_VAL (Z_ARRVAL_P(selected), value) {
            /* Another fiber could assign to it. */
            guard->must_block |= Z_ISREF_P(value) && Z_REFCOUNT_P(value) > 1;
            ZVAL_DEREF(value);
            if (!uses(guard, value)) {
                return false;
            }
        }
        ZEND_HASH_FOREACH_END();
    }
    return true;
}

#if __has_include("ext/sockets/php_sockets.h")
#define HAVE_SOCKETS 1 /* php_config.h lacks it where the extension is built apart */
#include "php_network.h"

#include "ext/sockets/php_sockets.h"

static const zend_class_entry *socket_class;

static bool uses_value(php_scope_call_guard *guard, zval *value)
{
    php_socket *socket =
        Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value) == socket_class ? Z_SOCKET_P(value) : NULL;
    if (!socket || socket->bsd_socket < 0) {
        return true;
    }
    php_scope_shares_stream(guard, php_scope_stream_in(&socket->zstream));
    return php_scope_uses_socket(guard, socket->bsd_socket);
}

static bool uses_first(php_scope_call_guard *guard)
{
    zval *first = php_scope_argument(guard, 1);
    return uses_value(guard, first) && php_scope_uses_stream(guard, php_scope_stream_in(first));
}

static bool uses_selected(php_scope_call_guard *guard)
{
    return php_scope_uses_selected(guard, uses_value);
}

PHP_SCOPE_DEFINE_RULE(using_socket, .uses = uses_first,
                      .around = php_scope_call_with_own_references)
PHP_SCOPE_DEFINE_RULE(selecting, .uses = uses_selected, .only_watches = true,
                      .around = php_scope_call_with_own_references)

bool php_scope_guard_sockets(const zend_module_entry *module)
{
    socket_class = php_scope_find_class("socket");
    php_scope_list_names(NULL, "socket_select", selecting);
    php_scope_list_module(module, using_socket, NULL);
    return true;
}

#else

bool php_scope_guard_sockets(const zend_module_entry *module)
{
    (void)module;
    return false;
}

#endif
