/* Every fiber does this when it leaves, so all marks that the running one finds are its own. */
#include "recursion_marks.h"

#include "../engine/private/guards.h"
#include "aside.h"

/* Added to a guard while its bits are away, so that it stays that property's. */
enum { GUARD_PIN = ENGINE_GUARD_BITS + 1 };

static PHP_SCOPE_PER_THREAD bool found_guard;
#define found_guard PHP_SCOPE_THREAD_COPY(found_guard)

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

static bool take_marks_of_object(zend_object *object)
{
    found_guard = false;
    if (object->ce->ce_flags & ZEND_ACC_USE_GUARDS) {
        php_scope_each_guard(object, take_guard);
    }
    bool is_marked = found_guard;
    is_marked |= take_protection(&object->gc);
    is_marked |= object->properties && take_protection(&object->properties->gc);
    if (is_marked && object->properties) {
        take_marks_of_element(object->properties);
    } else if (is_marked) {
        zval *slot = object->properties_table;
        const zval *end = slot + object->ce->default_properties_count;
        while (slot < end && !take_marks(slot)) {
            slot++;
        }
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
