#include "creation.h"

#include "php_ini.h"

#include <sys/mman.h>

void (*php_scope_on_creation[PHP_SCOPE_CREATION_LISTENER_COUNT])(zend_object *object);

/* Every process that shares opcache's memory has this extension at the same address. */
void php_scope_make_class_writable(zend_class_entry *class)
{
    if ((class->ce_flags & ZEND_ACC_IMMUTABLE) && INI_BOOL("opcache.protect_memory")) {
        size_t offset = (uintptr_t) class % (size_t)sysconf(_SC_PAGESIZE);
        mprotect((char *)class - offset, offset + sizeof(*class), PROT_READ | PROT_WRITE);
    }
}

typedef zend_object *(*creator)(zend_class_entry *class);

/* An internal class whose creator was replaced, for the sake of an anonymous child. */
typedef struct replaced {
    struct replaced *older;
    zend_class_entry *class;
    creator original;
} replaced;

static replaced *newest_replaced; /* of all threads */

static zend_object *create(zend_class_entry *class);

/* That of its nearest internal ancestor. NULL for plain objects. */
static creator original_creator(const zend_class_entry *class)
{
    while (class && class->type != ZEND_INTERNAL_CLASS) {
        class = class->ce_flags & ZEND_ACC_RESOLVED_PARENT ? class->parent : NULL;
    }
    creator found = class ? __atomic_load_n(&class->create_object, __ATOMIC_ACQUIRE) : NULL;
    for (const replaced *entry = newest_replaced; found == create; entry = entry->older) {
        found = entry->class == class ? entry->original : create;
    }
    return found;
}

static zend_object *create(zend_class_entry *class)
{
    creator original = original_creator(class);
    zend_object *object = original ? original(class) : zend_objects_new(class);
    if (!original) {
        object_properties_init(object, class);
    }
    for (size_t i = 0; i < PHP_SCOPE_CREATION_LISTENER_COUNT; i++) {
        if (php_scope_on_creation[i]) {
            php_scope_on_creation[i](object);
        }
    }
    return object;
}

bool php_scope_is_creation_watched(const zend_class_entry *class)
{
    return class->create_object == create;
}

static void remember_creator(zend_class_entry *class, creator original)
{
    replaced *entry = pemalloc(sizeof(*entry), true);
    *entry = (replaced){newest_replaced, class, original};
    while (!__atomic_compare_exchange_n(&newest_replaced, &entry->older, entry, false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
}

bool php_scope_watch_creation(zend_class_entry *class)
{
    if (class->ce_flags & (ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT | ZEND_ACC_ENUM)) {
        return false;
    }
    creator original = original_creator(class);
    if (class->create_object == original) {
        if (class->type == ZEND_INTERNAL_CLASS) {
            remember_creator(class, original);
        }
        php_scope_make_class_writable(class);
        __atomic_store_n(&class->create_object, create, __ATOMIC_RELEASE);
    }
    return php_scope_is_creation_watched(class);
}

static void forget_replaced(void)
{
    while (newest_replaced) {
        replaced *entry = newest_replaced;
        newest_replaced = entry->older;
        pefree(entry, true);
    }
}

const php_scope_feature php_scope_creation_feature = {.shutdown = forget_replaced};
