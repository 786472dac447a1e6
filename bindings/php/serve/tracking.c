#include "tracking.h"

#include "../engine/once.h"
#include "aside.h"
#include "stand_ins.h"

#include "zend_observer.h"

static __typeof__(zend_compile_file) next_compile_file;
static __typeof__(zend_compile_string) next_compile_string;

static PHP_SCOPE_PER_THREAD HashTable *awaited_parents; /* a set of names, in lower case */
#define awaited_parents PHP_SCOPE_THREAD_COPY(awaited_parents)

static void track_linked_class(zend_class_entry *class, zend_string *name)
{
    bool is_awaited = awaited_parents && zend_hash_del(awaited_parents, name) == SUCCESS;
    if (php_scope_is_serving && (is_awaited || php_scope_needs_stand_ins(class))) {
        php_scope_give_stand_ins(class);
    }
}

static void track_parent(zend_string *name)
{
    zend_string *key = zend_string_tolower(name);
    zend_class_entry *parent = zend_hash_find_ptr(EG(class_table), key);
    if (!parent || !(parent->ce_flags & ZEND_ACC_LINKED)) {
        awaited_parents = awaited_parents ? awaited_parents : zend_new_array(0);
        zend_hash_add_empty_element(awaited_parents, key);
    } else if (!(parent->ce_flags & ZEND_ACC_FINAL)) {
        php_scope_give_stand_ins(parent);
    }
    zend_string_release(key);
}

/* ZEND_DECLARE_ANON_CLASS tells no observer when it links a class, and
 * do_inherit_parent_constructor() gives the class its parent's creator. */
static void track_unlinked_class(zend_class_entry *class)
{
    if (php_scope_needs_stand_ins(class) || class->num_traits) {
        php_scope_give_stand_ins(class);
        if (class->parent_name && !(class->ce_flags & ZEND_ACC_RESOLVED_PARENT)) {
            track_parent(class->parent_name);
        }
    }
}

static void track_classes_from(uint32_t first)
{
    const HashTable *classes = EG(class_table);
    for (uint32_t i = first; php_scope_is_serving && i < classes->nNumUsed; i++) {
        const Bucket *entry = &classes->arData[i];
        uint32_t flags = Z_TYPE(entry->val) == IS_PTR ? Z_CE(entry->val)->ce_flags : 0;
        if (flags & ZEND_ACC_LINKED) {
            track_linked_class(Z_CE(entry->val), entry->key);
        } else if (flags & ZEND_ACC_ANON_CLASS) {
            track_unlinked_class(Z_CE(entry->val));
        }
    }
}

static zend_op_array *compile_and_track_file(zend_file_handle *file, int type)
{
    uint32_t first = EG(class_table)->nNumUsed;
    zend_op_array *code = next_compile_file(file, type);
    track_classes_from(first);
    return code;
}

static zend_op_array *compile_and_track_string(zend_string *source, const char *name,
                                               zend_compile_position position)
{
    uint32_t first = EG(class_table)->nNumUsed;
    zend_op_array *code = next_compile_string(source, name, position);
    track_classes_from(first);
    return code;
}

void php_scope_track_instances(zend_ulong (*current)(void))
{
    php_scope_maker_instance = current;
    track_classes_from(0);
}

static bool observe_from_startup(void)
{
    if (PHP_SCOPE_OBSERVES_FROM_STARTUP) {
        zend_observer_class_linked_register(track_linked_class);
    }
    return true;
}

static void begin_tracking(void)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_compile_file, compile_and_track_file, next_compile_file);
        PHP_SCOPE_CHAIN(zend_compile_string, compile_and_track_string, next_compile_string);
        if (!PHP_SCOPE_OBSERVES_FROM_STARTUP) {
            zend_observer_class_linked_register(track_linked_class);
        }
    }
    track_classes_from(0);
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object)) {
            php_scope_adopt_object(object);
        }
    }
}

static void forget_parents(void)
{
    if (awaited_parents) {
        zend_array_destroy(awaited_parents);
        awaited_parents = NULL;
    }
}

const php_scope_feature php_scope_tracking_feature = {
    .startup = observe_from_startup,
    .first_use = begin_tracking,
    .deactivate = forget_parents,
};
