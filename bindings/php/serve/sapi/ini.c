/* A request's ini settings.
 *
 * The engine lists the entries that were changed, and keeps the value that each had before. What
 * the server changes is taken off that list, and so becomes what requests start from and restore
 * to. A switch then undoes one request's list and redoes the other's. */
#include "sapi.h"

PHP_SCOPE_PER_THREAD zend_ini_entry *php_scope_pinned_entries_template[PHP_SCOPE_PINNED_COUNT];

typedef struct configured_value {
    zend_ini_entry *entry;
    zend_string *value;
    uint8_t modifiable;
} configured_value;

static PHP_SCOPE_PER_THREAD struct {
    bool is_ready;
    HashTable configured; /* by entry, for those that the server changed */
    zend_string *without_cli[PHP_SCOPE_PINNED_COUNT];
    zend_string *configured_level;
    const zend_string *last_pinned[PHP_SCOPE_PINNED_COUNT]; /* only compared */
    zend_ulong last_version;
    bool is_set_at_boot[PHP_SCOPE_PINNED_COUNT];
    zend_ini_entry *locale;
    zend_ini_entry *save_handler;
    zend_ini_entry *timezone;
} settings;
#define settings PHP_SCOPE_THREAD_COPY(settings)

static zend_ini_entry *level_entry(void)
{
    return php_scope_pinned_entries[PHP_SCOPE_ERROR_REPORTING];
}

int php_scope_standing_error_level(void)
{
    const zend_string *level = level_entry()->value;
    return level ? (int)php_scope_ini_number(level) : E_ALL;
}

/* Each scope has its own value of these, which a file in state/ moves and restores. */
static bool belongs_to_scopes(const zend_ini_entry *entry)
{
    return entry == settings.locale || entry == settings.save_handler;
}

static void mark_modified(zend_ini_entry *entry)
{
    entry->orig_value = entry->value;
    entry->orig_modifiable = entry->modifiable;
    entry->modified = true;
}

static void mark_unmodified(zend_ini_entry *entry)
{
    entry->orig_value = NULL;
    entry->modified = false;
}

static void free_list(HashTable *list)
{
    zend_hash_destroy(list);
    FREE_HASHTABLE(list);
}

/* ---- The server's changes ---- */

static void keep_as_boot_value(zend_ini_entry *entry)
{
    configured_value first = {entry, entry->orig_value, entry->orig_modifiable};
    const configured_value *known =
        zend_hash_index_find_ptr(&settings.configured, (uintptr_t)entry);
    if (!known) {
        zend_hash_index_add_mem(&settings.configured, (uintptr_t)entry, &first, sizeof(first));
    } else if (entry->orig_value != known->value && entry->orig_value != entry->value) {
        zend_string_release(entry->orig_value);
    }
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        settings.is_set_at_boot[i] |= entry == php_scope_pinned_entries[i];
    }
    /* `@` would put error_reporting back on the list all the time. */
    if (entry != level_entry()) {
        mark_unmodified(entry);
    }
}

static void keep_server_changes(void)
{
    HashTable *list = EG(modified_ini_directives);
    if (list) {
        zend_ini_entry *entry = NULL;
        ZEND_HASH_FOREACH_PTR (list, entry) {
            if (!belongs_to_scopes(entry)) {
                keep_as_boot_value(entry);
            }
        }
        ZEND_HASH_FOREACH_END();
        free_list(list);
        EG(modified_ini_directives) = NULL;
    }
    if (!level_entry()->modified) {
        mark_modified(level_entry());
        keep_as_boot_value(level_entry());
    }
    zend_string **pinned = php_scope_server()->parked.ini.pinned;
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        pinned[i] = php_scope_pinned_entries[i]->value;
    }
}

/* Puts them back on the engine's list, for code that asks about the values in php.ini. */
static void list_server_changes(void)
{
    if (!EG(modified_ini_directives)) {
        ALLOC_HASHTABLE(EG(modified_ini_directives));
        zend_hash_init(EG(modified_ini_directives), 0, NULL, NULL, false);
    }
    const configured_value *configured = NULL;
    ZEND_HASH_FOREACH_PTR (&settings.configured, configured) {
        zend_ini_entry *entry = configured->entry;
        if (entry->modified && entry->orig_value != configured->value &&
            entry->orig_value != entry->value) {
            zend_string_release(entry->orig_value);
        }
        entry->orig_value = configured->value;
        entry->orig_modifiable = configured->modifiable;
        entry->modified = true;
        zend_hash_add_ptr(EG(modified_ini_directives), entry->name, entry);
    }
    ZEND_HASH_FOREACH_END();
    zend_hash_clean(&settings.configured);
    memset(settings.is_set_at_boot, 0, sizeof(settings.is_set_at_boot));
}

/* ---- A request's changes ---- */

/* In this stage an entry's handler checks no permission and starts nothing. */
static void put_value(zend_ini_entry *entry, zend_string *value)
{
    /* Handlers repeat their deprecations. */
    int errors = php_scope_ignore_errors();
    entry->value = value;
    if (entry == settings.timezone) {
        /* Some versions of its handler also forget date_default_timezone_set(). */
        OnUpdateString(entry, value, entry->mh_arg1, entry->mh_arg2, NULL,
                       ZEND_INI_STAGE_DEACTIVATE);
    } else if (entry->on_modify) {
        entry->on_modify(entry, value, entry->mh_arg1, entry->mh_arg2, entry->mh_arg3,
                         ZEND_INI_STAGE_DEACTIVATE);
    }
    php_scope_heed_errors(errors);
}

static zend_always_inline uint64_t read_field(php_scope_ini_field field)
{
    return field.is_byte ? *(uint8_t *)field.address : *(uint64_t *)field.address;
}

static zend_always_inline void swap_field(php_scope_ini_change *change, zend_string *value)
{
    uint64_t wanted = change->parsed;
    change->entry->value = value;
    if (change->field.is_byte) {
        change->parsed = *(uint8_t *)change->field.address;
        *(uint8_t *)change->field.address = (uint8_t)wanted;
    } else {
        change->parsed = *(uint64_t *)change->field.address;
        *(uint64_t *)change->field.address = wanted;
    }
}

static zend_never_inline void undo_new_change(php_scope_ini_change *change, zend_ini_entry *entry)
{
    php_scope_ini_field field = php_scope_find_ini_field(entry);
    *change =
        (php_scope_ini_change){entry, entry->value, field, field.address ? read_field(field) : 0};
    put_value(entry, entry->orig_value);
}

static zend_always_inline void undo_change(php_scope_ini *own, zend_ini_entry *entry)
{
    uint32_t index = own->change_count++;
    php_scope_ini_change *change = &own->changes[index];
    if (UNEXPECTED(index >= own->redone_count || change->entry != entry)) {
        undo_new_change(change, entry);
        return;
    }
    change->value = entry->value;
    if (change->field.address) {
        swap_field(change, entry->orig_value);
    } else {
        put_value(entry, entry->orig_value);
    }
}

static void undo_changes(php_scope_ini *own)
{
    uint32_t count = zend_hash_num_elements(own->modified);
    if (count > own->capacity) {
        /* Not from the engine's heap: a switch must not meet the memory limit. */
        own->changes = safe_perealloc(own->changes, count, sizeof(*own->changes), 0, true);
        own->capacity = count;
    }
    zend_ini_entry *entry = NULL;
    ZEND_HASH_FOREACH_PTR (own->modified, entry) {
        if (belongs_to_scopes(entry)) {
            continue;
        }
        if (entry->modified && entry->value) {
            /* Even one that equals the server's, which may change meanwhile. */
            if (entry->value == entry->orig_value) {
                zend_string_addref(entry->value);
            }
            undo_change(own, entry);
        } else if (entry->modified) {
            /* Its first value is yet to be stored if a handler of its deprecation is running. */
            own->changes[own->change_count++] = (php_scope_ini_change){.entry = entry};
        }
        mark_unmodified(entry);
    }
    ZEND_HASH_FOREACH_END();
}

static void redo_changes(php_scope_ini *own)
{
    for (uint32_t i = 0; i < own->change_count; i++) {
        php_scope_ini_change *change = &own->changes[i];
        mark_modified(change->entry);
        if (change->field.address) {
            swap_field(change, change->value);
        } else if (change->value) {
            put_value(change->entry, change->value);
        }
        if (change->value == change->entry->orig_value && change->value) {
            /* The engine takes such a value for one that it need not release. */
            zend_string_release(change->value);
        }
    }
    own->redone_count = own->change_count;
    own->change_count = 0;
}

void php_scope_leave_ini(php_scope_request *out)
{
    if (!out->self) {
        keep_server_changes();
        return;
    }
    out->parked.ini.modified = EG(modified_ini_directives);
    EG(modified_ini_directives) = NULL;
    undo_changes(&out->parked.ini);
}

void php_scope_enter_ini(php_scope_request *in)
{
    EG(modified_ini_directives) = in->parked.ini.modified;
    in->parked.ini.modified = NULL;
    redo_changes(&in->parked.ini);
}

/* The engine's rule: the configured value of a modified entry is not counted. */
static bool is_counted(int setting, const zend_string *value)
{
    return value && !(setting == PHP_SCOPE_ERROR_REPORTING && value == settings.configured_level);
}

static void free_configured(zval *configured)
{
    pefree(Z_PTR_P(configured), true);
}

static void get_ready(void)
{
    static const char *const names[PHP_SCOPE_PINNED_COUNT] = {
        "error_reporting", "html_errors",        "output_buffering",
        "implicit_flush",  "register_argc_argv", "max_execution_time"};
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        php_scope_pinned_entries[i] = php_scope_ini_entry(names[i]);
    }
    php_scope_find_overridden_ini(php_scope_pinned_entries, settings.without_cli);
    zend_hash_init(&settings.configured, 0, NULL, free_configured, true);
    settings.locale = php_scope_ini_entry("intl.default_locale");
    settings.save_handler = php_scope_ini_entry("session.save_handler");
    settings.timezone = php_scope_ini_entry("date.timezone");
    settings.is_ready = true;
    keep_server_changes();
    settings.configured_level = level_entry()->orig_value;
}

static zend_ulong version_of(zend_string *const pinned[PHP_SCOPE_PINNED_COUNT])
{
    if (!settings.last_version ||
        memcmp(settings.last_pinned, pinned, sizeof(settings.last_pinned)) != 0) {
        memcpy(settings.last_pinned, pinned, sizeof(settings.last_pinned));
        settings.last_version++;
    }
    return settings.last_version;
}

static zend_always_inline zend_string *server_value(int setting)
{
    bool is_overridden = settings.without_cli[setting] && !settings.is_set_at_boot[setting];
    return is_overridden ? settings.without_cli[setting] : php_scope_pinned_entries[setting]->value;
}

void php_scope_prepare_ini(php_scope_request *request)
{
    if (UNEXPECTED(!settings.is_ready)) {
        get_ready();
    } else if (EG(modified_ini_directives)) {
        keep_server_changes();
    }
    zend_string **pinned = request->parked.ini.pinned;
    const php_scope_request *boot = request->origin->self;
#pragma GCC unroll 8
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        pinned[i] = boot ? boot->parked.ini.pinned[i] : server_value(i);
        if (is_counted(i, pinned[i])) {
            zend_string_addref(pinned[i]);
        }
    }
    request->parked.ini.pinned_version = version_of(pinned);
    request->parked.html_errors = php_scope_is_on(pinned[PHP_SCOPE_HTML_ERRORS]);
}

void php_scope_inherit_ini(php_scope_request *request)
{
    const php_scope_ini *theirs = &request->origin->parked.ini;
    if (EXPECTED(!theirs->change_count)) {
        return;
    }
    ALLOC_HASHTABLE(EG(modified_ini_directives));
    zend_hash_init(EG(modified_ini_directives), theirs->change_count, NULL, NULL, false);
    for (uint32_t i = 0; i < theirs->change_count; i++) {
        const php_scope_ini_change *change = &theirs->changes[i];
        if (change->value && change->value != change->entry->value) {
            zend_hash_add_new_ptr(EG(modified_ini_directives), change->entry->name, change->entry);
            mark_modified(change->entry);
            put_value(change->entry, zend_string_copy(change->value));
        }
    }
}

void php_scope_free_ini(php_scope_ini *own)
{
#pragma GCC unroll 8
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        if (is_counted(i, own->pinned[i])) {
            zend_string_release(own->pinned[i]);
        }
    }
    for (uint32_t i = 0; i < own->change_count; i++) {
        php_scope_release_string(&own->changes[i].value);
    }
    if (own->modified) {
        free_list(own->modified);
    }
    if (own->changes) {
        pefree(own->changes, true);
    }
}

void php_scope_list_server_ini(void)
{
    if (settings.is_ready && !php_scope_current_request) {
        list_server_changes();
    }
}

void php_scope_restore_error_level(void)
{
    zend_ini_entry *entry = level_entry();
    zend_string *boot =
        php_scope_current_request->origin->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING];
    if (is_counted(PHP_SCOPE_ERROR_REPORTING, boot)) {
        zend_string_addref(boot);
    }
    if (is_counted(PHP_SCOPE_ERROR_REPORTING, entry->value)) {
        zend_string_release(entry->value);
    }
    entry->value = boot;
    EG(error_reporting) = php_scope_standing_error_level();
}

/* The engine has restored the entries on its list by now, but not these. */
static void restore_server_changes(void)
{
    if (!settings.is_ready) {
        return;
    }
    list_server_changes();
    zend_ini_deactivate();
    zend_hash_destroy(&settings.configured);
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        if (settings.without_cli[i]) {
            zend_string_release(settings.without_cli[i]);
        }
    }
    memset(&settings, 0, sizeof(settings));
}

const php_scope_feature php_scope_ini_feature = {.post_deactivate = restore_server_changes};
