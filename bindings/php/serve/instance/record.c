#include "record.h"

#include "discovery.h"
#include "shared.h"

PHP_SCOPE_PER_THREAD php_scope_record *php_scope_records_template;
PHP_SCOPE_PER_THREAD uint32_t php_scope_open_count_template;
PHP_SCOPE_PER_THREAD bool php_scope_instances_are_over_template;

static PHP_SCOPE_PER_THREAD php_scope_record root = {.statics = {.is_live = true, .is_roots = true},
                                                     .symbols.is_live = true};
static PHP_SCOPE_PER_THREAD zend_ulong record_count;
#define root PHP_SCOPE_THREAD_COPY(root)
#define record_count PHP_SCOPE_THREAD_COPY(record_count)

php_scope_record *php_scope_root_record(void)
{
    return &root;
}

static php_scope_streams root_streams(void)
{
    return php_scope_live_record() ? root.streams : php_scope_live_streams();
}

php_scope_record *php_scope_new_record(void)
{
    php_scope_record *record = ecalloc(1, sizeof(*record));
    record->instance.number = ++record_count;
    record->references = 1;
    php_scope_init_symbols(&record->symbols);
    record->link = &php_scope_records;
    record->next = php_scope_records;
    if (record->next) {
        record->next->link = &record->next;
    }
    php_scope_records = record;

    php_scope_copier copier;
    php_scope_init_copier(&copier);
    php_scope_find_new_statics();
    php_scope_copy_statics(&record->statics, &root.statics, &copier);
    php_scope_copy_symbols(&record->symbols, &root.symbols, &copier);
    php_scope_free_copier(&copier);
    php_scope_streams streams = root_streams();
    php_scope_add_streams(&record->streams, &streams, NULL);
    return record;
}

void php_scope_switch_record(php_scope_record *record)
{
    php_scope_record *out = php_scope_live_record() ? php_scope_live_record() : &root;
    php_scope_record *in = record ? record : &root;
    if (out != in) {
        php_scope_find_new_statics();
        php_scope_swap_statics(&out->statics, &in->statics);
        php_scope_swap_symbols(&out->symbols, &in->symbols);
        php_scope_swap_streams(&out->streams, &in->streams);
        php_scope_current_instance = (php_scope_instance *)record;
    }
}

static void report_array(zend_array *array, zend_get_gc_buffer *buffer)
{
    if (array) {
        zval value;
        ZVAL_ARR(&value, array);
        zend_get_gc_buffer_add_zval(buffer, &value);
    }
}

void php_scope_report_record(php_scope_record *record, zend_get_gc_buffer *buffer)
{
    uint32_t count =
        record->statics.is_live ? php_scope_static_count() : record->statics.values.count;
    for (uint32_t i = 0; i < count; i++) {
        zend_get_gc_buffer_add_zval(buffer, record->statics.is_live
                                                ? php_scope_static_value(&record->statics, i)
                                                : &record->statics.values.items[i]);
    }
    zend_string *name = NULL;
    zval *entry = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (php_scope_table_of(&record->symbols), name, entry) {
        if (php_scope_ordinary_global(name, entry)) {
            zend_get_gc_buffer_add_zval(buffer, entry);
        }
    }
    ZEND_HASH_FOREACH_END();
    report_array(record->loaders.prepended, buffer);
    report_array(record->loaders.appended, buffer);
    report_array(record->loaders.hidden, buffer);
}

static void free_loaders(php_scope_record *record)
{
    zend_array *lists[] = {record->loaders.prepended, record->loaders.appended,
                           record->loaders.hidden};
    record->loaders = (php_scope_loaders){0};
    for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++) {
        if (lists[i]) {
            zend_array_release(lists[i]);
        }
    }
}

void php_scope_empty_live_record(void)
{
    php_scope_record *record = php_scope_live_record();
    php_scope_unset_globals();
    php_scope_find_new_statics();
    php_scope_reset_statics();
    free_loaders(record);
}

/* Off the list first: destructors may load classes, which must not reach it. */
static void free_values(php_scope_record *record)
{
    *record->link = record->next;
    if (record->next) {
        record->next->link = record->link;
    }
    record->link = NULL;
    record->instance.is_closed = true;
    php_scope_free_symbols(&record->symbols);
    php_scope_free_statics(&record->statics);
    free_loaders(record);
    zval_ptr_dtor(&record->server);
    ZVAL_UNDEF(&record->server);
    if (php_scope_instance_hook.freed) {
        php_scope_instance_hook.freed(&record->instance);
    }
    php_scope_streams streams = root_streams();
    php_scope_free_streams(&record->streams, &streams);
}

void php_scope_release_record(php_scope_record *record)
{
    if (record && --record->references == 0) {
        if (record->link) {
            free_values(record);
        }
        efree(record);
    }
}

/* Before the engine frees the tables of statics, and ext/standard its filters. */
static void end_instances(void)
{
    php_scope_instances_are_over = true;
    php_scope_switch_record(NULL);
    for (php_scope_record *record = NULL; (record = php_scope_records);) {
        record->references++;
        free_values(record);
        php_scope_release_record(record);
    }
    if (record_count) {
        PHP_SCOPE_FREE_LIST(root.statics.values);
        php_scope_forget_statics();
        php_scope_forget_discoveries();
    }
}

static void forget_instances(void)
{
    php_scope_forget_shared();
    php_scope_instances_are_over = false;
    php_scope_open_count = 0;
    record_count = 0;
}

const php_scope_feature php_scope_instance_records_feature = {
    .deactivate = end_instances,
    .post_deactivate = forget_instances,
};
