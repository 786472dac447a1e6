/* Every fiber does this when it leaves, so all marks that the running one finds are its own. */
#include "recursion_marks.h"

#include "../engine/private/guards.h"
#include "../engine/reachable.h"
#include "aside.h"

#include "ext/json/php_json.h"
#include "ext/spl/spl_array.h"

/* Added to a guard while its bits are away, so that it stays that property's. */
enum { GUARD_PIN = ENGINE_GUARD_BITS + 1 };

static PHP_SCOPE_PER_THREAD bool found_guard;
#define found_guard PHP_SCOPE_THREAD_COPY(found_guard)

/* The object that the marks lead to last, if a method of its own says what is in it. */
static PHP_SCOPE_PER_THREAD zend_object *last_described;
#define last_described PHP_SCOPE_THREAD_COPY(last_described)

static void set_bits(void *word, uint64_t bits)
{
    *(uint32_t *)word |= (uint32_t)bits;
}

static bool take_bits(uint32_t *word, uint32_t mask)
{
    uint32_t bits = *word & mask;
    if (bits) {
        *word &= ~bits;
        php_scope_set_aside(set_bits, word, bits);
    }
    return bits;
}

static void unpin_guard(void *guard, uint64_t pin)
{
    *(uint32_t *)guard -= (uint32_t)pin;
}

static void take_guard(uint32_t *guard)
{
    if (take_bits(guard, ENGINE_GUARD_BITS)) {
        *guard += GUARD_PIN;
        php_scope_set_aside(unpin_guard, guard, GUARD_PIN);
        found_guard = true;
    }
}

static bool take_protection(zend_refcounted_h *header)
{
    return take_bits(&header->u.type_info, GC_PROTECTED << GC_FLAGS_SHIFT);
}

static bool take_marks(zval *value);

/* The engine is inside one element at a time. */
static bool take_marks_of_element(HashTable *table)
{
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL_IND(table, element)
    {
        if (Z_REFCOUNTED_P(element) && take_marks(element)) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

/* The engine marks an ArrayObject, or the array in it, or a copy of that. */
static bool take_marks_of_storage(zend_object *object, bool is_marked)
{
    zval *storage = NULL;
    int count = 0;
    if (instanceof_function(object->ce, spl_ce_ArrayObject) ||
        instanceof_function(object->ce, spl_ce_ArrayIterator)) {
        object->handlers->get_gc(object, &storage, &count);
    }
    return count && Z_TYPE_P(storage) == IS_ARRAY &&
           (take_marks(storage) || (is_marked && take_marks_of_element(Z_ARR_P(storage))));
}

static bool take_marks_of_property(zend_object *object)
{
    if (object->properties) {
        return take_marks_of_element(object->properties);
    }
    for (int i = 0; i < object->ce->default_properties_count; i++) {
        if (take_marks(&object->properties_table[i])) {
            return true;
        }
    }
    return false;
}

static bool take_marks_of_object(zend_object *object)
{
    /* An argument is converted in place, so it may be in the middle of being freed. */
    if (OBJ_FLAGS(object) & IS_OBJ_FREE_CALLED) {
        return false;
    }
    found_guard = false;
    if (object->ce->ce_flags & ZEND_ACC_USE_GUARDS) {
        php_scope_each_guard(object, take_guard);
    }
    bool is_marked = found_guard;
    is_marked |= take_protection(&object->gc);
    is_marked |= object->properties && take_protection(&object->properties->gc);
    if (object->handlers->offset && take_marks_of_storage(object, is_marked)) {
        return true;
    }
    if (is_marked && !take_marks_of_property(object) &&
        (object->ce->__debugInfo || instanceof_function(object->ce, php_json_serializable_ce))) {
        last_described = object;
    }
    return is_marked;
}

static bool take_marks(zval *value)
{
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_OBJECT) {
        return take_marks_of_object(Z_OBJ_P(value));
    }
    if (Z_TYPE_P(value) != IS_ARRAY || !Z_REFCOUNTED_P(value) ||
        !take_protection(&Z_ARR_P(value)->gc)) {
        return false;
    }
    take_marks_of_element(Z_ARR_P(value));
    return true;
}

void php_scope_set_marks_aside(zval *value)
{
    take_marks(value);
}

/* These mark what is in their argument, and not the argument. */
static bool marks_only_elements(const zend_string *function)
{
    static const char *const names[] = {
        "array_multisort", "array_unique", "array_walk_recursive", "arsort", "asort", "max", "min",
        "rsort",           "sort"};
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        if (strcmp(ZSTR_VAL(function), names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void take_marks_within(zval *value)
{
    if (Z_TYPE_P(value) == IS_ARRAY) {
        take_marks_of_element(Z_ARR_P(value));
    } else if (Z_TYPE_P(value) == IS_OBJECT && !(OBJ_FLAGS(Z_OBJ_P(value)) & IS_OBJ_FREE_CALLED)) {
        take_marks_of_property(Z_OBJ_P(value));
    }
}

/* What jsonSerialize() or __debugInfo() has returned is marked too, and only the C stack refers to
 * that. It is often an array of its own, which no search could find, so this one is short. */
static void take_marks_of_description(zval *value, const zend_execute_data *callee)
{
    enum { MOST_VALUES = 4096 };
    last_described = NULL;
    take_marks(value);
    bool is_callee = Z_TYPE(callee->This) == IS_OBJECT && Z_OBJ(callee->This) == last_described;
    if (last_described && !is_callee) {
        zval start;
        ZVAL_OBJ(&start, last_described);
        php_scope_visit_nearest(&start, php_scope_set_marks_aside, MOST_VALUES);
    }
}

void php_scope_set_serializer_marks_aside(zval *value)
{
    if (PHP_SCOPE_SERIALIZER_MARKS_ARRAYS && value) {
        php_scope_visit_reachable(value, php_scope_set_marks_aside);
    }
}

static bool describes(const zend_string *function)
{
    return zend_string_equals_literal(function, "json_encode") ||
           zend_string_equals_literal(function, "print_r") ||
           zend_string_equals_literal(function, "var_dump") ||
           zend_string_equals_literal(function, "debug_zval_dump");
}

static void take_marks_of_argument(zval *argument, const zend_string *function,
                                   const zend_execute_data *callee)
{
    if (function && describes(function)) {
        take_marks_of_description(argument, callee);
    } else if (function && zend_string_equals_literal(function, "serialize")) {
        php_scope_set_serializer_marks_aside(argument);
    } else if (!take_marks(argument) && function && marks_only_elements(function)) {
        take_marks_within(argument);
    }
}

void php_scope_set_argument_marks_aside(zend_execute_data *call, const zend_execute_data *callee)
{
    const zend_string *name = call->func->common.scope ? NULL : call->func->common.function_name;
    for (uint32_t position = 1; position <= ZEND_CALL_NUM_ARGS(call); position++) {
        zval *argument = ZEND_CALL_ARG(call, position);
        ZVAL_DEREF(argument);
        take_marks_of_argument(argument, name, callee);
    }
}

/* As zend_class_constants_table(), without making a table. */
static HashTable *constants_of(zend_class_entry *class)
{
    const zend_class_mutable_data *own =
        ZEND_MAP_PTR(class->mutable_data) ? ZEND_MAP_PTR_GET_IMM(class->mutable_data) : NULL;
    return own && own->constants_table ? own->constants_table : &class->constants_table;
}

void php_scope_set_constant_marks_aside(void)
{
    zend_class_entry *class = NULL;
    ZEND_HASH_MAP_FOREACH_PTR(EG(class_table), class)
    {
        if (class->type != ZEND_USER_CLASS || !(class->ce_flags & ZEND_ACC_HAS_AST_CONSTANTS)) {
            continue;
        }
        zend_class_constant *constant = NULL;
        ZEND_HASH_MAP_FOREACH_PTR(constants_of(class), constant)
        {
            take_bits(&Z_CONSTANT_FLAGS(constant->value), ENGINE_CONSTANT_VISITED);
        }
        ZEND_HASH_FOREACH_END();
    }
    ZEND_HASH_FOREACH_END();
}
