/* When a scope's state gets to do its last work. */
#include "finalize.h"

#include "../engine/exceptions.h"
#include "boundary.h"
#include "fiber.h"
#include "member.h"

static int (*engine_collect)(void);

static PHP_SCOPE_PER_THREAD unsigned
    collections; /* in progress: a destructor can ask for another */
static PHP_SCOPE_PER_THREAD HashTable
    *collected; /* the objects of scopes to finalize when the collection ends */
#define collections PHP_SCOPE_THREAD_COPY(collections)
#define collected PHP_SCOPE_THREAD_COPY(collected)

static void finalize_slots(void *scope)
{
    scope_mark_t outside = scope_mark(&php_scope_runtime);
    zend_try
    {
        scope_finalize(scope);
    }
    zend_catch
    {
        scope_unwind(&php_scope_runtime, outside);
        zend_bailout();
    }
    zend_end_try();
    php_scope_cross_boundary(NULL);
}

static void finalize(scope_t *scope)
{
    php_scope_despite_exception(finalize_slots, scope);
}

/* The collector and shutdown destruct objects that are still referred to, in no useful order. The
 * other destructors, and `finally` blocks in fibers and generators, may yet add to the work. */
static zend_never_inline bool postpone(zend_object *object)
{
    if (!scope_is_pending(php_scope_of(object))) {
        return false;
    }
    if (collections) {
        zval held;
        ZVAL_OBJ_COPY(&held, object);
        if (!collected) {
            collected = zend_new_array(0);
        }
        zend_hash_next_index_insert(collected, &held);
    } else {
        GC_DEL_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED);
    }
    return true;
}

void php_scope_finalize_object(zend_object *object)
{
    if (object == php_scope_root_object || (GC_REFCOUNT(object) > 1 && postpone(object))) {
        return;
    }
    finalize(php_scope_of(object));
}

void php_scope_finalize_again(scope_t *scope)
{
    if (scope != php_scope_root()) {
        GC_DEL_FLAGS(php_scope_owner(scope), IS_OBJ_DESTRUCTOR_CALLED);
    }
}

static void finalize_collected(void)
{
    HashTable *objects = collected;
    collected = NULL;
    /* A collection can start at points where the engine cannot switch fibers. */
    zend_fiber_switch_block();
    zval *object = NULL;
    ZEND_HASH_FOREACH_VAL (objects, object) {
        finalize(php_scope_of(Z_OBJ_P(object)));
    }
    ZEND_HASH_FOREACH_END();
    zend_fiber_switch_unblock();
    zend_array_destroy(objects);
}

/* The fiber of gc_create_destructor_fiber() belongs to the scope that is collecting, and between
 * collections to the root. */
static void move_collector_fiber(scope_t *from, scope_t *to)
{
    if (!php_scope_collector_handle || from == to || !EG(active_fiber)) {
        return;
    }
    zend_object *object = EG(objects_store).object_buckets[php_scope_collector_handle];
    const zend_fiber *fiber = (zend_fiber *)object;
    /* One that a destructor has suspended is no longer the engine's. */
    if (IS_OBJ_VALID(object) && object->ce == zend_ce_fiber && php_scope_is_collector(fiber) &&
        fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED && !fiber->caller &&
        fiber->execute_data->func == fiber->fci_cache.function_handler &&
        scope_member_scope(php_scope_member_of(object)) == from) {
        php_scope_leave(php_scope_member_of(object));
        php_scope_join(php_scope_member_of(object), to);
    }
}

static int collect(void)
{
    int count = 0;
    for (bool again = true; again;) {
        collections++;
        move_collector_fiber(php_scope_root(), php_scope_current());
        count += engine_collect();
        move_collector_fiber(php_scope_current(), php_scope_root());
        again = --collections == 0 && collected;
        if (again) {
            finalize_collected();
        }
    }
    return count;
}

void php_scope_each(void (*action)(scope_t *scope))
{
    for (scope_t *scope = scope_next(php_scope_root()); scope;) {
        /* The action may drop the last reference to this scope or to the next. */
        php_scope_hold(scope);
        action(scope);
        scope_t *done = scope;
        scope = scope_next(scope);
        GC_DELREF(php_scope_owner(done));
    }
}

static void finalize_despite_errors(scope_t *scope)
{
    zend_try
    {
        finalize(scope);
    }
    zend_end_try();
    php_scope_recover();
    if (scope != php_scope_root()) {
        GC_ADD_FLAGS(php_scope_owner(scope), IS_OBJ_DESTRUCTOR_CALLED);
    }
}

void php_scope_finalize_all(void)
{
    php_scope_each(finalize_despite_errors);
}

static PHP_SCOPE_PER_THREAD bool found_pending;
#define found_pending PHP_SCOPE_THREAD_COPY(found_pending)

static void finalize_if_pending(scope_t *scope)
{
    if (scope_is_pending(scope)) {
        found_pending = true;
        finalize_despite_errors(scope);
    }
}

/* Last work may leave more in scopes that were finalized before. */
void php_scope_finalize_pending(void)
{
    do {
        found_pending = false;
        php_scope_each(finalize_if_pending);
        finalize_if_pending(php_scope_root());
    } while (found_pending);
}

static bool watch_collector(void)
{
    engine_collect = gc_collect_cycles;
    gc_collect_cycles = collect;
    return true;
}

/* A fatal error in a destructor leaves its collection unfinished. */
static void forget_collection(void)
{
    php_scope_collector_handle = 0;
    collections = 0;
    collected = NULL;
}

static void leave_collector(void)
{
    gc_collect_cycles = engine_collect;
}

const php_scope_feature php_scope_finalize_feature = {
    .startup = watch_collector,
    .activate = forget_collection,
    .shutdown = leave_collector,
};
