/* For settings whose handler also changes request state. A switch undoes and redoes a request's
 * settings by calling their handlers, which must then leave that state as it is. */
#ifndef PHP_SCOPE_SERVE_SAPI_INI_EFFECTS_H
#define PHP_SCOPE_SERVE_SAPI_INI_EFFECTS_H

#include "../request.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_setting_change {
    zend_ini_entry *entry;
    zend_string *value;
    int stage;
    bool is_replay; /* by a switch, or for a request that inherits it */
    ZEND_INI_MH((*handler));
} php_scope_setting_change;

typedef int (*php_scope_setting_hook)(const php_scope_setting_change *change);

/* For `first_use`: calls `hook` in place of the setting's handler, if there is such a setting. */
void php_scope_hook_setting(const char *name, php_scope_setting_hook hook);
/* Calls the setting's own handler. */
int php_scope_apply_change(const php_scope_setting_change *change);

#pragma GCC visibility pop

#endif
