#include "ini_effects.h"

typedef struct hooked_setting {
    struct hooked_setting *next;
    zend_ini_entry *entry;
    php_scope_setting_hook hook;
    ZEND_INI_MH((*handler));
} hooked_setting;

static PHP_SCOPE_PER_THREAD hooked_setting *hooked;
#define hooked PHP_SCOPE_THREAD_COPY(hooked)

int php_scope_apply_change(const php_scope_setting_change *change)
{
    zend_ini_entry *entry = change->entry;
    return change->handler(entry, change->value, entry->mh_arg1, entry->mh_arg2, entry->mh_arg3,
                           change->stage);
}

static ZEND_INI_MH(call_hook)
{
    (void)mh_arg1, (void)mh_arg2, (void)mh_arg3;
    const hooked_setting *setting = hooked;
    while (setting->entry != entry) {
        setting = setting->next;
    }
    bool is_replay = stage == ZEND_INI_STAGE_DEACTIVATE && EG(active);
    return setting->hook(
        &(php_scope_setting_change){entry, new_value, stage, is_replay, setting->handler});
}

void php_scope_hook_setting(const char *name, php_scope_setting_hook hook)
{
    zend_ini_entry *entry = php_scope_ini_entry(name);
    if (entry && entry->on_modify) {
        hooked_setting *setting = pemalloc(sizeof(*setting), true);
        *setting = (hooked_setting){hooked, entry, hook, entry->on_modify};
        hooked = setting;
        entry->on_modify = call_hook;
    }
}

static void unhook_settings(void)
{
    for (hooked_setting *setting = NULL; (setting = hooked);) {
        setting->entry->on_modify = setting->handler;
        hooked = setting->next;
        pefree(setting, true);
    }
}

const php_scope_feature php_scope_ini_effects_feature = {.post_deactivate = unhook_settings};
