/* The default locale: the value of intl.default_locale, and ext/intl's pointer into it. */
#include "../engine/ini.h"
#include "inherit.h"

static scope_key_t key;

static PHP_SCOPE_PER_THREAD struct {
    zend_ini_entry *entry;
    char **in_intl;
    zend_string *configured; /* the entry's own: a value equal to it is never released */
    zend_string *initial;    /* differs where the SAPI set one for this request */
} locale;
#define locale PHP_SCOPE_THREAD_COPY(locale)

static zend_string *copy_value(zend_string *value)
{
    return value == locale.configured ? value : zend_string_copy(value);
}

static void release_value(zend_string *value)
{
    if (value != locale.configured) {
        zend_string_release(value);
    }
}

static void put_value(zend_string *value)
{
    locale.entry->value = value;
    *locale.in_intl = value ? ZSTR_VAL(value) : NULL;
}

static bool init_locale(void *state, void *context)
{
    (void)context;
    *(zend_string **)state = copy_value(locale.initial);
    return true;
}

static void swap_locale(void *out, void *in, void *context)
{
    (void)context;
    zend_ini_entry *entry = locale.entry;
    *(zend_string **)out = entry->value;
    if (EXPECTED(entry->value == *(zend_string **)in)) {
        return;
    }
    /* Otherwise the next change would take one scope's value for the configured one. */
    if (UNEXPECTED(!entry->modified)) {
        entry->orig_value = entry->value;
        entry->orig_modifiable = entry->modifiable;
        entry->modified = true;
    }
    put_value(*(zend_string **)in);
}

static void destroy_locale(void *state, void *context)
{
    (void)context;
    release_value(*(zend_string **)state);
}

void php_scope_inherit_locale(scope_t *from)
{
    zend_string *const *theirs = scope_peek(from, key);
    if (theirs && *theirs != locale.entry->value) {
        zend_string *old = NULL;
        zend_string *copy = copy_value(*theirs);
        swap_locale((void *)&old, (void *)&copy, NULL);
        release_value(old);
    }
}

static const char *probe_locale(void)
{
    const zend_ini_entry *entry = php_scope_ini_entry("intl.default_locale");
    return entry && entry->on_modify == OnUpdateStringUnempty ? NULL
                                                              : "the intl.default_locale ini entry";
}

static bool register_locale(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "locale",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = sizeof(zend_string *),
        .init = init_locale,
        .swap = swap_locale,
        .destroy = destroy_locale,
    };
    return php_scope_add_slot(&slot, &key);
}

static void note_initial_locale(void)
{
    zend_ini_entry *entry = php_scope_ini_entry("intl.default_locale");
    locale.entry = entry;
    locale.in_intl = php_scope_ini_target(entry);
    locale.configured = entry->modified ? entry->orig_value : entry->value;
    locale.initial = copy_value(entry->value);
}

/* The engine restores only the entries that it marked as modified itself. */
static void restore_entry(void)
{
    zend_ini_entry *entry = locale.entry;
    if (!entry) {
        return;
    }
    if (entry->modified) {
        release_value(entry->value);
        put_value(locale.configured);
        entry->modified = false;
        entry->orig_value = NULL;
    }
    release_value(locale.initial);
    locale.entry = NULL;
}

const php_scope_feature php_scope_locale_feature = {
    .settings = {"scope.locale_timezone"},
    .module = "intl",
    .probe = probe_locale,
    .startup = register_locale,
    .activate = note_initial_locale,
    .post_deactivate = restore_entry,
};
