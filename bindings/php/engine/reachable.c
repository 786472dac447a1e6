#include "reachable.h"

#include "objects.h"

#include "ext/spl/spl_array.h"
#include "ext/spl/spl_dllist.h"
#include "ext/spl/spl_fixedarray.h"
#include "ext/spl/spl_observer.h"
#include "zend_closures.h"

typedef struct walk {
    HashTable met; /* by address, and so also the queue; it holds no references */
    uint32_t next;
    size_t steps_left;
    void (*visit)(zval *value);
} walk;

static void meet(walk *state, zval *value)
{
    state->steps_left--;
    ZVAL_DEINDIRECT(value);
    ZVAL_DEREF(value);
    if (Z_COLLECTABLE_P(value) &&
        zend_hash_index_add(&state->met, php_scope_key_of(Z_COUNTED_P(value)), value)) {
        state->visit(value);
    }
}

static void meet_slots(walk *state, zval *slots, int count)
{
    for (int i = 0; slots && i < count && state->steps_left; i++) {
        meet(state, &slots[i]);
    }
}

static void meet_elements(walk *state, HashTable *table)
{
    if (!table) {
        return;
    }
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (table, element) {
        if (!state->steps_left) {
            return;
        }
        meet(state, element);
    }
    ZEND_HASH_FOREACH_END();
}

static void meet_statics(walk *state, zend_class_entry *class)
{
    if (class->default_static_members_count) {
        meet_slots(state, CE_STATIC_MEMBERS(class), class->default_static_members_count);
    }
}

static void meet_static_variables(walk *state, HashTable *functions)
{
    zend_function *function = NULL;
    ZEND_HASH_MAP_FOREACH_PTR(functions, function)
    {
        zend_op_array *code = &function->op_array;
        if (function->type == ZEND_USER_FUNCTION && code->static_variables &&
            ZEND_MAP_PTR(code->static_variables_ptr)) {
            meet_elements(state, ZEND_MAP_PTR_GET(code->static_variables_ptr));
        }
    }
    ZEND_HASH_FOREACH_END();
}

static bool is_container(const zend_class_entry *class)
{
    return instanceof_function(class, spl_ce_ArrayObject) ||
           instanceof_function(class, spl_ce_ArrayIterator) ||
           instanceof_function(class, spl_ce_SplDoublyLinkedList) ||
           instanceof_function(class, spl_ce_SplFixedArray) ||
           instanceof_function(class, spl_ce_SplObjectStorage);
}

static void meet_members(walk *state, zend_object *object)
{
    zval *elements = NULL;
    int count = 0;
    if (object->ce == zend_ce_closure) {
        meet_elements(state, object->handlers->get_gc(object, &elements, &count));
        meet_slots(state, elements, count);
    } else if (object->handlers->offset && is_container(object->ce)) {
        object->handlers->get_gc(object, &elements, &count);
        meet_slots(state, elements, count);
    }
    if (object->properties) {
        meet_elements(state, object->properties);
    } else {
        meet_slots(state, object->properties_table, object->ce->default_properties_count);
    }
    meet_statics(state, object->ce);
}

static void go_on(walk *state)
{
    while (state->steps_left && state->next < state->met.nNumUsed) {
        zval value = state->met.arData[state->next++].val;
        if (Z_TYPE(value) == IS_ARRAY) {
            meet_elements(state, Z_ARR(value));
        } else if (!(OBJ_FLAGS(Z_OBJ(value)) & IS_OBJ_FREE_CALLED)) {
            meet_members(state, Z_OBJ(value));
        }
    }
}

static void begin(walk *state, zval *start)
{
    zend_hash_init(&state->met, 0, NULL, NULL, true);
    zend_hash_real_init_mixed(&state->met);
    meet(state, start);
    if (Z_TYPE_P(start) == IS_OBJECT) {
        meet_static_variables(state, &Z_OBJCE_P(start)->function_table);
    }
    go_on(state);
}

void php_scope_visit_reachable(zval *start, void (*visit)(zval *value))
{
    walk state = {.steps_left = SIZE_MAX, .visit = visit};
    begin(&state, start);
    zend_hash_destroy(&state.met);
}

void php_scope_visit_nearest(zval *start, void (*visit)(zval *value), size_t most)
{
    walk state = {.steps_left = most, .visit = visit};
    begin(&state, start);
    meet_elements(&state, &EG(symbol_table));
    const HashTable *classes = EG(class_table);
    for (uint32_t i = EG(persistent_classes_count); i < classes->nNumUsed && state.steps_left;
         i++) {
        state.steps_left--;
        const zval *entry = &classes->arData[i].val;
        if (Z_TYPE_P(entry) == IS_PTR && (Z_CE_P(entry)->ce_flags & ZEND_ACC_LINKED)) {
            meet_statics(&state, Z_CE_P(entry));
        }
    }
    go_on(&state);
    zend_hash_destroy(&state.met);
}
