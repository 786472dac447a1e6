/* They go with the statics, as a static often remembers that one was registered. */
#include "streams.h"

#include "../user_streams.h"

static void hold_wrapper(const void *wrapper)
{
    zend_resource *resource = php_scope_resource_of_wrapper(wrapper);
    if (resource) {
        GC_ADDREF(resource);
    }
}

static HashTable *new_table(HashTable *built_in, dtor_func_t destructor)
{
    HashTable *table = emalloc(sizeof(*table));
    zend_hash_init(table, 0, NULL, destructor, false);
    if (built_in) {
        zend_hash_copy(table, built_in, NULL);
    }
    return table;
}

static void add_entries(HashTable **to, HashTable *from, const HashTable *except,
                        HashTable *built_in, void (*hold)(const void *entry))
{
    zend_string *name = NULL;
    void *entry = NULL;
    ZEND_HASH_FOREACH_STR_KEY_PTR (from, name, entry) {
        if (except && zend_hash_exists(except, name)) {
            continue;
        }
        *to = *to ? *to : new_table(except ? built_in : NULL, from->pDestructor);
        if (zend_hash_add_ptr(*to, name, entry) && hold) {
            hold(entry);
        }
    }
    ZEND_HASH_FOREACH_END();
}

void php_scope_add_streams(php_scope_streams *to, const php_scope_streams *root,
                           const php_scope_streams *except)
{
    HashTable *wrappers = php_stream_get_url_stream_wrappers_hash_global();
    HashTable *filters = php_get_stream_filters_hash_global();
    php_scope_streams known = {0};
    if (except) {
        known = (php_scope_streams){except->wrappers ? except->wrappers : wrappers,
                                    except->filters ? except->filters : filters,
                                    except->filter_classes};
    }
    if (root->wrappers) {
        add_entries(&to->wrappers, root->wrappers, known.wrappers, wrappers, hold_wrapper);
    }
    if (root->filters) {
        add_entries(&to->filters, root->filters, known.filters, filters, NULL);
    }
    if (root->filter_classes) {
        add_entries(&to->filter_classes, root->filter_classes, known.filter_classes, NULL, NULL);
    }
}

static void release_wrappers(HashTable *wrappers)
{
    const php_stream_wrapper *wrapper = NULL;
    ZEND_HASH_FOREACH_PTR (wrappers, wrapper) {
        zend_resource *resource = php_scope_resource_of_wrapper(wrapper);
        if (resource) {
            zend_list_delete(resource);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* The root's entries are borrowed: a filter cannot be unregistered. */
static void release_filter_classes(HashTable *classes, const HashTable *of_root)
{
    zend_string *name = NULL;
    zval *entry = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (classes, name, entry) {
        if (!of_root || zend_hash_find_ptr(of_root, name) != Z_PTR_P(entry)) {
            classes->pDestructor(entry);
        }
    }
    ZEND_HASH_FOREACH_END();
    classes->pDestructor = NULL;
}

static void free_table(HashTable *table)
{
    if (table) {
        zend_hash_destroy(table);
        efree(table);
    }
}

void php_scope_free_streams(php_scope_streams *streams, const php_scope_streams *root)
{
    if (streams->wrappers) {
        release_wrappers(streams->wrappers);
    }
    if (streams->filter_classes) {
        release_filter_classes(streams->filter_classes, root->filter_classes);
    }
    free_table(streams->wrappers);
    free_table(streams->filters);
    free_table(streams->filter_classes);
    *streams = (php_scope_streams){0};
}
