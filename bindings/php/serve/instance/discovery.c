/* The engine has no event for a new static. A class or function is declared, and gets its table of
 * statics on first use; so this looks at the ends of the two tables of declarations, and at the
 * pointers that are still NULL. It builds no table early: do_inheritance_check_on_method() copies a
 * method with its pointer, and shutdown would free that table twice. */
#include "discovery.h"

#include "../../engine/objects.h"
#include "shared.h"
#include "statics.h"

/* How far a table of declarations has been read. */
typedef struct bookmark {
    uint32_t used;
    uint32_t size;
    uint32_t holes;
} bookmark;

/* A class, or else a function, with statics. */
typedef struct holder {
    zend_class_entry *ce;
    zend_op_array *function;
} holder;

typedef void *const *table_pointer;

static PHP_SCOPE_PER_THREAD struct {
    bookmark classes;
    bookmark functions;
    HashTable *seen; /* holders and tables, by address */
    /* Buckets of the class table. zend_bind_class_in_slot() links a class where it is. */
    PHP_SCOPE_LIST(uint32_t) unlinked;
    /* The holders that have no table yet, and where each will put it. */
    PHP_SCOPE_LIST(holder) unused;
    PHP_SCOPE_LIST(table_pointer) pointers;
    const void *map_base; /* CG(map_ptr_base), for which `pointers` is right */
} found;
#define found PHP_SCOPE_THREAD_COPY(found)

static bool is_new(const void *address)
{
    if (!found.seen) {
        found.seen = pemalloc(sizeof(HashTable), true);
        zend_hash_init(found.seen, 0, NULL, NULL, true);
    }
    return zend_hash_index_add_empty_element(found.seen, php_scope_key_of(address));
}

/* ---- Holders ---- */

#define TABLE_POINTER(field)                                                                       \
    (ZEND_MAP_PTR_IS_OFFSET(field) ? ZEND_MAP_PTR_OFFSET2PTR((intptr_t)ZEND_MAP_PTR(field))        \
                                   : (void **)&ZEND_MAP_PTR(field))

static table_pointer pointer_of(holder subject)
{
    return subject.function ? TABLE_POINTER(subject.function->static_variables_ptr)
                            : TABLE_POINTER(subject.ce->static_members_table);
}

/* An inherited property's entry points to the parent's. */
static void add_properties(zend_class_entry *ce, zval *table)
{
    zend_property_info *property = NULL;
    ZEND_HASH_FOREACH_PTR (&ce->properties_info, property) {
        if ((property->flags & ZEND_ACC_STATIC) && Z_TYPE(table[property->offset]) != IS_INDIRECT) {
            php_scope_add_static(
                &table[property->offset],
                (php_scope_static){.initial = ce->default_static_members_table[property->offset],
                                   .ce = ce,
                                   .property = property});
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void add_variables(const zend_op_array *function, const HashTable *table)
{
    zend_string *name = NULL;
    const zval *declared = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (function->static_variables, name, declared) {
        php_scope_add_static(zend_hash_find(table, name),
                             (php_scope_static){.initial = *declared,
                                                .ce = function->scope,
                                                .function_name = function->function_name});
    }
    ZEND_HASH_FOREACH_END();
}

static bool is_shared(holder subject)
{
    return php_scope_is_shared(subject.ce,
                               subject.function ? subject.function->function_name : NULL);
}

static void add_table(holder subject, void *table)
{
    if (!is_new(table) || is_shared(subject)) {
        return;
    }
    if (subject.function) {
        add_variables(subject.function, table);
    } else {
        add_properties(subject.ce, table);
    }
}

/* An error handler or a collection can run in the middle of a compilation. opcache will move what
 * that has declared so far, so nothing may be remembered of code that has not run. */
static bool is_compiling(void)
{
    return CG(active_op_array);
}

static void add_holder(holder subject)
{
    table_pointer pointer = pointer_of(subject);
    if (*pointer) {
        add_table(subject, *pointer);
    } else if (!is_compiling() && !is_shared(subject) &&
               is_new(subject.function ? (void *)subject.function : subject.ce)) {
        PHP_SCOPE_APPEND(found.unused, subject);
        PHP_SCOPE_APPEND(found.pointers, pointer);
    }
}

static void add_code(zend_function *function)
{
    if (function && function->type == ZEND_USER_FUNCTION && function->op_array.static_variables) {
        add_holder((holder){function->common.scope, &function->op_array});
    }
}

static bool has_own_static_properties(const zend_class_entry *ce)
{
    for (int i = 0; i < ce->default_static_members_count; i++) {
        if (Z_TYPE(ce->default_static_members_table[i]) != IS_INDIRECT) {
            return true;
        }
    }
    return false;
}

static zend_never_inline void add_class(zend_class_entry *ce)
{
    if (has_own_static_properties(ce)) {
        add_holder((holder){.ce = ce});
    }
    if (ce->ce_flags & ZEND_HAS_STATIC_IN_METHODS) {
        zend_function *method = NULL;
        ZEND_HASH_FOREACH_PTR (&ce->function_table, method) {
            add_code(method);
        }
        ZEND_HASH_FOREACH_END();
    }
    php_scope_each_property_hook(ce, add_code);
}

/* ---- Declarations ---- */

/* While it is cacheable, zend_do_link_class() has yet to replace it with opcache's copy. */
static bool is_linked(const zend_class_entry *ce)
{
    return (ce->ce_flags & (ZEND_ACC_LINKED | ZEND_ACC_CACHEABLE)) == ZEND_ACC_LINKED;
}

/* An interface can make a class copy an inherited method. A bucket that has the class's own name is
 * being linked; if that fails it may be deleted, and used again. */
static bool may_get_statics(const Bucket *bucket)
{
    const zend_class_entry *ce = Z_PTR(bucket->val);
    return ce->default_static_members_count || (ce->ce_flags & ZEND_HAS_STATIC_IN_METHODS) ||
           ce->num_traits || (ce->num_interfaces && ce->parent_name) ||
           (ZSTR_VAL(bucket->key)[0] && !(ce->ce_flags & ZEND_ACC_ANON_CLASS));
}

static void read_class(const Bucket *bucket)
{
    if (is_linked(Z_PTR(bucket->val))) {
        add_class(Z_PTR(bucket->val));
    } else if (!is_compiling() && may_get_statics(bucket)) {
        PHP_SCOPE_APPEND(found.unlinked, (uint32_t)(bucket - EG(class_table)->arData));
    }
}

static void read_function(const Bucket *bucket)
{
    add_code(Z_PTR(bucket->val));
}

/* zend_hash_rehash() closes holes, which moves the buckets after them. */
static bool may_have_moved(const HashTable *table, const bookmark *mark)
{
    return table->nTableSize != mark->size || table->nNumUsed - table->nNumOfElements < mark->holes;
}

static void read_on(const HashTable *table, bookmark *mark, void (*read)(const Bucket *bucket))
{
    for (uint32_t i = may_have_moved(table, mark) ? 0 : mark->used; i < table->nNumUsed; i++) {
        if (!Z_ISUNDEF(table->arData[i].val)) {
            read(&table->arData[i]);
        }
    }
    if (!is_compiling()) {
        *mark =
            (bookmark){table->nNumUsed, table->nTableSize, table->nNumUsed - table->nNumOfElements};
    }
}

static void read_linked_classes(void)
{
    for (uint32_t i = found.unlinked.count; i-- > 0;) {
        zend_class_entry *ce = Z_PTR(EG(class_table)->arData[found.unlinked.items[i]].val);
        if (UNEXPECTED(is_linked(ce))) {
            add_class(ce);
            if (!is_compiling()) {
                PHP_SCOPE_REMOVE(found.unlinked, i);
            }
        }
    }
}

static zend_never_inline void read_declarations(void)
{
    if (may_have_moved(EG(class_table), &found.classes)) {
        found.unlinked.count = 0;
    }
    read_on(EG(class_table), &found.classes, read_class);
    read_on(EG(function_table), &found.functions, read_function);
}

static zend_never_inline void find_pointers_again(void)
{
    found.map_base = CG(map_ptr_base);
    for (uint32_t i = 0; i < found.unused.count; i++) {
        found.pointers.items[i] = pointer_of(found.unused.items[i]);
    }
}

static bool is_any_in_use(void)
{
    uintptr_t any = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < found.pointers.count; i++) {
        any |= (uintptr_t)*found.pointers.items[i];
    }
    return any;
}

static zend_never_inline void add_those_in_use(void)
{
    for (uint32_t i = found.unused.count; i-- > 0;) {
        if (*found.pointers.items[i]) {
            add_table(found.unused.items[i], *found.pointers.items[i]);
            PHP_SCOPE_REMOVE(found.unused, i);
            PHP_SCOPE_REMOVE(found.pointers, i);
        }
    }
}

static bool has_grown(const HashTable *table, const bookmark *mark)
{
    return table->nNumUsed != mark->used || table->nTableSize != mark->size;
}

void php_scope_find_new_statics(void)
{
    if (UNEXPECTED(has_grown(EG(class_table), &found.classes) ||
                   has_grown(EG(function_table), &found.functions))) {
        read_declarations();
    }
    read_linked_classes();
    if (UNEXPECTED(found.map_base != CG(map_ptr_base))) {
        find_pointers_again();
    }
    if (UNEXPECTED(is_any_in_use())) {
        add_those_in_use();
    }
    php_scope_share_evaluations();
}

void php_scope_forget_discoveries(void)
{
    if (found.seen) {
        zend_hash_destroy(found.seen);
        pefree(found.seen, true);
    }
    PHP_SCOPE_FREE_LIST(found.unlinked);
    PHP_SCOPE_FREE_LIST(found.unused);
    PHP_SCOPE_FREE_LIST(found.pointers);
    memset(&found, 0, sizeof(found));
}
