/* The root's values are held while the file runs, so that any write to an array copies it, and a
 * change shows in the pointer. */
#include "changes.h"

#include "discovery.h"
#include "merge.h"
#include "record.h"

typedef struct snapshot {
    bool is_taken;
    zend_string *class_name; /* NULL if it is of everything */
    uint32_t first;
    uint32_t count;
    zval *statics; /* from `first` on */
    zend_array *globals;
    php_scope_streams streams; /* only their keys count */
} snapshot;

static PHP_SCOPE_PER_THREAD snapshot watched;
#define watched PHP_SCOPE_THREAD_COPY(watched)

/* ---- Taking a snapshot ---- */

static void note_statics(uint32_t first)
{
    php_scope_stop_watching();
    php_scope_find_new_statics();
    php_scope_statics *root = &php_scope_root_record()->statics;
    uint32_t count = php_scope_static_count() - first;
    zval *values = safe_emalloc(count, sizeof(zval), 0);
    zval *const *live = root->is_live ? php_scope_live_statics() + first : NULL;
    for (uint32_t i = 0; i < count; i++) {
        ZVAL_COPY_DEREF(&values[i], live ? live[i] : php_scope_static_value(root, first + i));
    }
    watched = (snapshot){.is_taken = true, .first = first, .count = count, .statics = values};
}

static zend_array *ordinary_globals(void)
{
    zend_array *globals = zend_new_array(zend_hash_num_elements(&EG(symbol_table)));
    zend_string *name = NULL;
    zval *entry = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (&EG(symbol_table), name, entry) {
        zval *value = php_scope_ordinary_global(name, entry);
        if (value && name) {
            ZVAL_DEREF(value);
            Z_TRY_ADDREF_P(value);
            zend_hash_add_new(globals, name, value);
        }
    }
    ZEND_HASH_FOREACH_END();
    return globals;
}

static HashTable *names_of(HashTable *table)
{
    return table ? zend_array_dup(table) : NULL;
}

void php_scope_watch_root(void)
{
    note_statics(0);
    watched.globals = ordinary_globals();
    php_scope_streams live = php_scope_live_streams();
    watched.streams = (php_scope_streams){names_of(live.wrappers), names_of(live.filters),
                                          names_of(live.filter_classes)};
}

void php_scope_watch_class(zend_string *lower_case_name, uint32_t first_static)
{
    note_statics(first_static);
    watched.class_name = zend_string_copy(lower_case_name);
}

static void free_table(HashTable *table)
{
    if (table) {
        zend_array_destroy(table);
    }
}

void php_scope_stop_watching(void)
{
    /* A destructor may load a class. */
    while (watched.is_taken) {
        snapshot old = watched;
        watched = (snapshot){0};
        for (uint32_t i = 0; i < old.count; i++) {
            i_zval_ptr_dtor(&old.statics[i]);
        }
        efree(old.statics);
        php_scope_release_string(&old.class_name);
        free_table(old.globals);
        free_table(old.streams.wrappers);
        free_table(old.streams.filters);
        free_table(old.streams.filter_classes);
    }
}

/* ---- Publishing ---- */

static php_scope_record *first_open(php_scope_record *record)
{
    while (record && record->instance.is_closed) {
        record = record->next;
    }
    return record;
}

static void merge_static(zval *own, const php_scope_static *details, const zval *before,
                         const zval *after)
{
    if (!Z_ISREF_P(own)) {
        /* ZEND_BIND_INIT_STATIC_OR_JMP takes any variable that is not null for a reference. */
        php_scope_merge(own, before, after);
        if (!details->property && Z_TYPE_P(own) != IS_NULL && Z_TYPE_P(own) != IS_CONSTANT_AST) {
            ZVAL_MAKE_REF(own);
        }
    } else if (Z_REFCOUNT_P(own) == 1 || !ZEND_REF_HAS_TYPE_SOURCES(Z_REF_P(own)) ||
               (Z_TYPE_P(Z_REFVAL_P(own)) == Z_TYPE_P(after) && Z_TYPE_P(after) != IS_OBJECT)) {
        php_scope_merge(Z_REFVAL_P(own), before, after);
    }
}

static void publish_static(uint32_t index, const zval *before, const zval *after,
                           const zend_class_entry *only)
{
    const php_scope_static *details = php_scope_static_details(index);
    if (!before || Z_TYPE_P(before) == IS_CONSTANT_AST) {
        before = &details->initial;
    }
    if (php_scope_is_unchanged(before, after) || details->is_unlisted ||
        (only && details->ce != only)) {
        return;
    }
    /* The usual case, a class's own: each instance takes it when it next runs. */
    zval *unclaimed = php_scope_unclaimed_static(index);
    if (unclaimed) {
        merge_static(unclaimed, details, before, after);
        return;
    }
    for (php_scope_record *record = first_open(php_scope_records); record;
         record = first_open(record->next)) {
        merge_static(php_scope_static_value(&record->statics, index), details, before, after);
    }
}

static void publish_statics(const zend_class_entry *only)
{
    php_scope_find_new_statics();
    uint32_t count = php_scope_static_count() - watched.first;
    zval *const *live = php_scope_live_statics() + watched.first;
    for (uint32_t i = 0; i < count; i++) {
        const zval *before = i < watched.count ? &watched.statics[i] : NULL;
        const zval *after = live[i];
        ZVAL_DEREF(after);
        if (!before || !php_scope_is_unchanged(before, after)) {
            publish_static(watched.first + i, before, after, only);
        }
    }
}

static void publish_global(zend_string *name, const zval *before, const zval *after)
{
    if (before && after && php_scope_is_unchanged(before, after)) {
        return;
    }
    for (php_scope_record *record = first_open(php_scope_records); record;
         record = first_open(record->next)) {
        record->symbols.places = (php_scope_superglobal_places){0};
        php_scope_merge_entry(&record->symbols.parked, name, 0, before, after);
    }
}

/* Entries keep their order, so this needs no look-up. */
static bool are_globals_unchanged(void)
{
    const Bucket *before = watched.globals->arData;
    const Bucket *end = before + watched.globals->nNumUsed;
    zend_string *name = NULL;
    zval *entry = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (&EG(symbol_table), name, entry) {
        const zval *value = entry;
        ZVAL_DEINDIRECT(value);
        ZVAL_DEREF(value);
        if (before < end && before->key == name && php_scope_is_unchanged(&before->val, value)) {
            before++;
        } else if (name && php_scope_ordinary_global(name, entry)) {
            return false;
        }
    }
    ZEND_HASH_FOREACH_END();
    return before == end;
}

static void publish_globals(void)
{
    if (are_globals_unchanged()) {
        return;
    }
    zend_array *now = ordinary_globals();
    zend_string *name = NULL;
    const zval *value = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (now, name, value) {
        publish_global(name, zend_hash_find(watched.globals, name), value);
    }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_STR_KEY_VAL (watched.globals, name, value) {
        if (!zend_hash_exists(now, name)) {
            publish_global(name, value, NULL);
        }
    }
    ZEND_HASH_FOREACH_END();
    zend_array_destroy(now);
}

static bool has_same_size(const HashTable *before, const HashTable *after)
{
    return !after || (before && before->nNumOfElements == after->nNumOfElements);
}

static void publish_streams(void)
{
    php_scope_streams live = php_scope_live_streams();
    if (has_same_size(watched.streams.wrappers, live.wrappers) &&
        has_same_size(watched.streams.filters, live.filters)) {
        return;
    }
    for (php_scope_record *record = first_open(php_scope_records); record;
         record = first_open(record->next)) {
        php_scope_add_streams(&record->streams, &live, &watched.streams);
    }
}

void php_scope_publish_changes(void)
{
    if (!watched.is_taken || php_scope_live_record()) {
        return;
    }
    /* A collection could change the list of records. */
    bool was_collecting = gc_enable(false);
    if (!watched.class_name) {
        publish_statics(NULL);
        publish_globals();
        publish_streams();
    } else if (zend_hash_exists(EG(class_table), watched.class_name)) {
        publish_statics(zend_hash_find_ptr(EG(class_table), watched.class_name));
    }
    gc_enable(was_collecting);
    php_scope_stop_watching();
}
