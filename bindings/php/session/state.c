/* The current scope's session state. A scope claims its own when it first changes any of it. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

PHP_SCOPE_PER_THREAD php_ps_globals *php_scope_ps_template;
PHP_SCOPE_PER_THREAD session_state *php_scope_idle_session_template;
session_exports php_scope_ext_session;

scope_key_t php_scope_session_key;
PHP_SCOPE_PER_THREAD zend_ini_entry *php_scope_save_handler_entry_template;
PHP_SCOPE_PER_THREAD const ps_serializer *php_scope_configured_serializer_template;

session_state *php_scope_session_peek(void)
{
    return scope_peek(php_scope_current(), php_scope_session_key);
}

session_state *php_scope_session_claim_blank(void)
{
    void *own = NULL;
    if (!php_scope_check(scope_claim(php_scope_current(), php_scope_session_key, &own))) {
        return NULL;
    }
    session_state *state = own;
    state->scope = php_scope_current();
    php_scope_finalize_again(state->scope);
    return state;
}

bool php_scope_session_has_work(const void *state, bool in_globals, void *context)
{
    (void)context;
    const session_state *own = state;
    return php_scope_idle_session &&
           ((in_globals ? PS(session_status) : own->session_status) == php_session_active ||
            own->storage || own->written);
}

bool php_scope_session_is_pending(scope_t *scope)
{
    const session_state *state =
        php_scope_idle_session ? scope_peek(scope, php_scope_session_key) : NULL;
    return state && php_scope_session_has_work(state, scope == php_scope_current(), NULL);
}

void php_scope_session_drop_if_idle(void)
{
    const session_state *state = php_scope_session_peek();
    if (state && !state->has_own_handler && !php_scope_session_has_work(state, true, NULL) &&
        !PS(id) && Z_ISUNDEF(PS(http_session_vars))) {
        scope_drop(state->scope, php_scope_session_key);
    }
}

/* As the engine does, this counts a reference to every value but the original. */
void php_scope_session_show_setting(zend_string *value)
{
    zend_ini_entry *entry = php_scope_save_handler_entry;
    if (!value || value == entry->value) {
        return;
    }
    if (!entry->modified) {
        entry->orig_value = entry->value;
        entry->orig_modifiable = entry->modifiable;
        entry->modified = true;
    } else if (entry->value != entry->orig_value) {
        zend_string_release(entry->value);
    }
    entry->value = value == entry->orig_value ? value : zend_string_copy(value);
}

#endif
