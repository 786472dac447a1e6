/* Scope\track_objects() and Scope\made_in(), for libraries that do not record whose an object is.
 */
#include "../engine/creation.h"
#include "../engine/modules.h"
#include "../scope/scope_object.h"

#include "scope/trace.h"
#include "zend_weakrefs.h"

#include "made_in_arginfo.h"

static PHP_SCOPE_PER_THREAD HashTable classes;
static PHP_SCOPE_PER_THREAD HashTable marks; /* by object, weakly */
#define classes PHP_SCOPE_THREAD_COPY(classes)
#define marks PHP_SCOPE_THREAD_COPY(marks)

static bool is_tracking(void)
{
    return classes.nTableSize;
}

/* Names a scope without keeping it alive. A handle is reused, so the id goes with it. */
static zend_ulong mark_of(scope_t *scope)
{
    const zend_object *owner = php_scope_owner(scope);
    return owner ? scope_id(scope) << 32 | owner->handle : 0;
}

static scope_t *scope_of_mark(zend_ulong mark)
{
    if (!mark) {
        return php_scope_root();
    }
    zend_object *owner = EG(objects_store).object_buckets[(uint32_t)mark];
    bool is_scope = IS_OBJ_VALID(owner) && owner->ce == php_scope_ce &&
                    !(OBJ_FLAGS(owner) & IS_OBJ_FREE_CALLED);
    return is_scope && mark_of(php_scope_of(owner)) == mark ? php_scope_of(owner) : NULL;
}

static void mark_if_tracked(zend_object *object)
{
    if (is_tracking() && zend_hash_index_exists(&classes, (zend_ulong)object->ce)) {
        zval mark;
        ZVAL_LONG(&mark, (zend_long)mark_of(php_scope_current()));
        zend_weakrefs_hash_add(&marks, object, &mark);
    }
}

ZEND_FUNCTION(Scope_track_objects)
{
    (void)return_value;
    zend_class_entry *class = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_CLASS(class)
    ZEND_PARSE_PARAMETERS_END();

    if (class->type != ZEND_USER_CLASS || !php_scope_watch_creation(class)) {
        zend_argument_value_error(1, "must be a class that is written in PHP");
        RETURN_THROWS();
    }
    if (!is_tracking()) {
        zend_hash_init(&classes, 0, NULL, NULL, true);
        zend_hash_init(&marks, 0, NULL, NULL, true);
    }
    if (!zend_hash_index_add_empty_element(&classes, (zend_ulong) class)) {
        return;
    }
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object) && !(OBJ_FLAGS(object) & IS_OBJ_FREE_CALLED)) {
            mark_if_tracked(object);
        }
    }
}

ZEND_FUNCTION(Scope_made_in)
{
    zend_object *object = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ(object)
    ZEND_PARSE_PARAMETERS_END();

    const zval *mark =
        is_tracking() ? zend_hash_index_find(&marks, zend_object_to_weakref_key(object)) : NULL;
    scope_t *scope = mark ? scope_of_mark((zend_ulong)Z_LVAL_P(mark)) : NULL;
    if (!scope) {
        RETURN_NULL();
    }
    RETURN_OBJ_COPY(php_scope_object_of(scope));
}

static bool declare(void)
{
    php_scope_on_creation[PHP_SCOPE_FOR_MADE_IN] = mark_if_tracked;
    return php_scope_add_functions(NULL, ext_functions);
}

/* zend_weakrefs_shutdown() has run, so nothing points into `marks`. */
static void forget_objects(void)
{
    if (is_tracking()) {
        zend_hash_destroy(&classes);
        zend_hash_destroy(&marks);
        classes = (HashTable){0};
    }
}

const php_scope_feature php_scope_made_in_feature = {
    .startup = declare,
    .post_deactivate = forget_objects,
};
