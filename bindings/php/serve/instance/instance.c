/* Which instance is current, and spoiling one. */
#include "instance.h"

PHP_SCOPE_PER_THREAD php_scope_instance *php_scope_current_instance_template;
php_scope_instance_hooks php_scope_instance_hook;

void php_scope_disconnect_instance(php_scope_instance *instance)
{
    if (php_scope_instance_hook.disconnect) {
        php_scope_instance_hook.disconnect(instance);
    }
}

void php_scope_spoil_instance(php_scope_instance *instance)
{
    bool was_spoiled = instance->is_spoiled;
    instance->is_spoiled = true;
    if (!was_spoiled && !instance->request) {
        php_scope_disconnect_instance(instance);
    }
}
