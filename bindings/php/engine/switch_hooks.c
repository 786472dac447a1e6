#include "switch_hooks.h"

PHP_SCOPE_PER_THREAD php_scope_switch_hook_list php_scope_switch_hooks_template;

void php_scope_observe_switches(php_scope_switch_hook observer)
{
    php_scope_switch_hook *entry = php_scope_switch_hooks.observers;
    while (*entry && *entry != observer) {
        entry++;
    }
    ZEND_ASSERT(entry < php_scope_switch_hooks.observers + PHP_SCOPE_MOST_OBSERVERS);
    *entry = observer;
    php_scope_switch_hooks.has_any = true;
}
