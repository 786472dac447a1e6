/* The session.* settings. They are shared, except that session.save_handler follows the handler. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

typedef ZEND_INI_MH((*ini_handler));

/* Each wrapped entry has the address of one of these in its spare argument. */
static ini_handler engine_handlers[64];

static int call_engine(zend_ini_entry *entry, zend_string *value, int stage)
{
    ini_handler handler = *(ini_handler *)entry->mh_arg3;
    return handler(entry, value, entry->mh_arg1, entry->mh_arg2, NULL, stage);
}

/* A switch between requests puts values back at the DEACTIVATE stage, with any session open. */
static int reapply(zend_ini_entry *entry, zend_string *value)
{
    php_session_status status = PS(session_status);
    PS(session_status) = php_session_none;
    int result = call_engine(entry, value, ZEND_INI_STAGE_DEACTIVATE);
    PS(session_status) = status;
    return result;
}

static ZEND_INI_MH(update_setting)
{
    (void)mh_arg1, (void)mh_arg2, (void)mh_arg3;
    return php_scope_ps && stage == ZEND_INI_STAGE_DEACTIVATE
               ? reapply(entry, new_value)
               : call_engine(entry, new_value, stage);
}

static ZEND_INI_MH(update_serializer)
{
    const ps_serializer *in_use = php_scope_ps ? PS(serializer) : NULL;
    int result = update_setting(entry, new_value, mh_arg1, mh_arg2, mh_arg3, stage);
    if (php_scope_ps && result == SUCCESS) {
        php_scope_configured_serializer = PS(serializer);
        if (PS(session_status) == php_session_active) {
            PS(serializer) = in_use;
        }
    }
    return result;
}

static ZEND_INI_MH(update_save_handler)
{
    (void)mh_arg1, (void)mh_arg2, (void)mh_arg3;
    if (!php_scope_idle_session) {
        return call_engine(entry, new_value, stage);
    }
    if (stage == ZEND_INI_STAGE_DEACTIVATE) {
        return SUCCESS;
    }
    session_state *state = php_scope_session_claim();
    if (!state || call_engine(entry, new_value, stage) != SUCCESS) {
        return FAILURE;
    }
    php_scope_release_string(&state->setting);
    state->setting = zend_string_copy(new_value);
    php_scope_session_handler_changed(state);
    return SUCCESS;
}

void php_scope_session_wrap_settings(void)
{
    const zend_module_entry *session = php_scope_module("session");
    size_t count = 0;
    zend_ini_entry *entry = NULL;
    ZEND_HASH_FOREACH_PTR (EG(ini_directives), entry) {
        if (entry->module_number != session->module_number || !entry->on_modify ||
            count == sizeof(engine_handlers) / sizeof(engine_handlers[0])) {
            continue;
        }
        engine_handlers[count] = entry->on_modify;
        entry->mh_arg3 = (void *)&engine_handlers[count++];
        if (zend_string_equals_literal(entry->name, "session.save_handler")) {
            entry->on_modify = update_save_handler;
        } else if (zend_string_equals_literal(entry->name, "session.serialize_handler")) {
            entry->on_modify = update_serializer;
        } else {
            entry->on_modify = update_setting;
        }
    }
    ZEND_HASH_FOREACH_END();
}

zend_string *php_scope_session_find_settings(void)
{
    php_scope_configured_serializer = PS(serializer);
    php_scope_save_handler_entry = php_scope_ini_entry("session.save_handler");
    return php_scope_save_handler_entry->value;
}

/* The engine restores only the entries that it marked as modified itself. */
void php_scope_session_restore_settings(void)
{
    zend_ini_entry *entry = php_scope_save_handler_entry;
    if (entry->modified) {
        php_scope_session_show_setting(entry->orig_value);
        entry->modified = false;
        entry->orig_value = NULL;
    }
}

#endif
