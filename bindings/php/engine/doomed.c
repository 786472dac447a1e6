#include "doomed.h"

#include "objects.h"

typedef struct rehearsal {
    HashTable queue;    /* values that have lost their last reference; it holds none */
    HashTable released; /* by address: how many references a shared value has lost */
    php_scope_doomed doomed;
} rehearsal;

static bool is_last_release(rehearsal *state, const zend_refcounted *value)
{
    if (GC_REFCOUNT(value) == 1) {
        return true;
    }
    zval *count = zend_hash_index_lookup(&state->released, php_scope_key_of(value));
    ZVAL_LONG(count, Z_TYPE_P(count) == IS_LONG ? Z_LVAL_P(count) + 1 : 1);
    bool is_last = Z_LVAL_P(count) == GC_REFCOUNT(value);
    state->doomed.survivor_count += (Z_LVAL_P(count) == 1) - is_last;
    return is_last;
}

static void release(rehearsal *state, zval *value)
{
    ZVAL_DEINDIRECT(value);
    if ((Z_COLLECTABLE_P(value) || Z_ISREF_P(value)) &&
        is_last_release(state, Z_COUNTED_P(value))) {
        zend_hash_next_index_insert_new(&state->queue, value);
    }
}

static void release_members(rehearsal *state, zend_object *object)
{
    zval *slots = NULL;
    int count = 0;
    HashTable *table = object->handlers->get_gc(object, &slots, &count);
    for (int i = 0; i < count; i++) {
        release(state, &slots[i]);
    }
    if (table && !(GC_FLAGS(table) & GC_IMMUTABLE)) {
        zval value;
        ZVAL_ARR(&value, table);
        release(state, &value);
    }
}

static void free_object(rehearsal *state, zval *value)
{
    zend_object *object = Z_OBJ_P(value);
    if (object->ce->destructor && !(OBJ_FLAGS(object) & IS_OBJ_DESTRUCTOR_CALLED)) {
        HashTable **list = &state->doomed.objects;
        *list = *list ? *list : zend_new_array(0);
        Z_ADDREF_P(zend_hash_next_index_insert_new(*list, value));
    } else if (object->handlers->dtor_obj == zend_objects_destroy_object &&
               !zend_string_equals_literal(object->ce->name, "WeakMap")) {
        release_members(state, object);
    }
}

static void free_value(rehearsal *state, zval *value)
{
    zval *element = NULL;
    if (Z_ISREF_P(value)) {
        release(state, Z_REFVAL_P(value));
    } else if (Z_TYPE_P(value) == IS_OBJECT) {
        free_object(state, value);
    } else {
        ZEND_HASH_FOREACH_VAL (Z_ARR_P(value), element) {
            release(state, element);
        }
        ZEND_HASH_FOREACH_END();
    }
}

php_scope_doomed php_scope_rehearse_release(zval *const *values, size_t count)
{
    rehearsal state = {0};
    zend_hash_init(&state.queue, 0, NULL, NULL, false);
    zend_hash_init(&state.released, 0, NULL, NULL, false);
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        release(&state, values[i]);
        while (next < zend_hash_num_elements(&state.queue)) {
            zval value = *zend_hash_index_find(&state.queue, next++);
            free_value(&state, &value);
        }
    }
    zend_hash_destroy(&state.queue);
    zend_hash_destroy(&state.released);
    return state.doomed;
}
