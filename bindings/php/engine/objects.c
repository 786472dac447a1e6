/* The engine's objects: learning their layout, and showing more to the collector. */
#include "objects.h"

#include "zend_weakrefs.h"

bool php_scope_inspect_instance(zend_class_entry *ce, bool (*inspect)(zend_object *sample))
{
    /* There is no object store before the first request. */
    zend_objects_store store = EG(objects_store);
    zend_objects_store_init(&EG(objects_store), 2);
    zval sample;
    object_init_ex(&sample, ce);
    bool answer = inspect(Z_OBJ(sample));
    efree((char *)Z_OBJ(sample) - Z_OBJ_HT(sample)->offset);
    zend_objects_store_destroy(&EG(objects_store));
    EG(objects_store) = store;
    return answer;
}

bool php_scope_has_size(zend_object *object, size_t size)
{
    if (object->handlers->offset) {
        return false;
    }
    if (!is_zend_mm()) {
        return true;
    }
    void *twin = emalloc(size);
    bool same = zend_mem_block_size(twin) == zend_mem_block_size(object);
    efree(twin);
    return same;
}

zval *php_scope_reflected(zend_object *reflector)
{
    /* It is the one value that ext/reflection shows the collector. */
    zval *reflected = NULL;
    int count = 0;
    reflector->handlers->get_gc(reflector, &reflected, &count);
    return reflected;
}

void php_scope_set_shared_symbols_hidden(zend_execute_data *frame, bool is_hidden)
{
    HashTable *inner = NULL;
    for (; frame; frame = frame->prev_execute_data) {
        if (!frame->func || !(ZEND_CALL_INFO(frame) & ZEND_CALL_HAS_SYMBOL_TABLE)) {
            continue;
        }
        if (frame->symbol_table == (is_hidden ? inner : NULL)) {
            frame->symbol_table = is_hidden ? NULL : inner;
        } else {
            inner = frame->symbol_table;
        }
    }
}

zend_get_gc_buffer *php_scope_continue_gc(zval *table, int count)
{
    if (count && table == EG(get_gc_buffer).start) {
        return &EG(get_gc_buffer);
    }
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    for (int i = 0; i < count; i++) {
        zend_get_gc_buffer_add_zval(buffer, &table[i]);
    }
    return buffer;
}

int php_scope_compare_identities(zval *left, zval *right)
{
    ZEND_COMPARE_OBJECTS_FALLBACK(left, right);
    return Z_OBJ_P(left) == Z_OBJ_P(right) ? 0 : ZEND_UNCOMPARABLE;
}

void php_scope_empty_weak_table(HashTable *table)
{
    zend_ulong key = 0;
    ZEND_HASH_FOREACH_NUM_KEY (table, key) {
        zend_weakrefs_hash_del(table, zend_weakref_key_to_object(key));
    }
    ZEND_HASH_FOREACH_END();
}
