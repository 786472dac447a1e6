/* What PHP code keeps in a scope: Scope\locals() and Scope\on_end(). */
#include "../engine/exceptions.h"
#include "../engine/modules.h"
#include "../scope/finalize.h"

#include "zend_closures.h"

#include "locals_arginfo.h"

typedef struct locals {
    zval map;
    zval callbacks; /* a list, or undefined */
    bool was_emptied;
} locals;

static scope_key_t key;
static zend_class_entry *weak_map_ce;

static locals *current_locals(void)
{
    void *state = NULL;
    return php_scope_check(scope_get(php_scope_current(), key, &state)) ? state : NULL;
}

ZEND_FUNCTION(Scope_locals)
{
    ZEND_PARSE_PARAMETERS_NONE();
    locals *own = current_locals();
    if (!own) {
        RETURN_THROWS();
    }
    if (Z_ISUNDEF(own->map)) {
        object_init_ex(&own->map, weak_map_ce);
        php_scope_finalize_again(php_scope_current());
    }
    RETURN_COPY(&own->map);
}

ZEND_FUNCTION(Scope_on_end)
{
    (void)return_value;
    zval *callback = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJECT_OF_CLASS(callback, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();

    if (php_scope_current() == php_scope_root()) {
        zend_throw_error(NULL, "The root scope does not end: use register_shutdown_function()");
        RETURN_THROWS();
    }
    locals *own = current_locals();
    if (!own) {
        RETURN_THROWS();
    }
    if (Z_ISUNDEF(own->callbacks)) {
        array_init(&own->callbacks);
    }
    Z_ADDREF_P(callback);
    zend_hash_next_index_insert(Z_ARR(own->callbacks), callback);
    php_scope_finalize_again(php_scope_current());
}

static void call(void *callback)
{
    zval result;
    call_user_function(NULL, NULL, (zval *)callback, &result, 0, NULL);
    zval_ptr_dtor(&result);
}

static zval take(zval *holder)
{
    zval value = *holder;
    ZVAL_UNDEF(holder);
    return value;
}

static void run_callbacks(locals *own)
{
    while (!Z_ISUNDEF(own->callbacks)) {
        zval callbacks = take(&own->callbacks);
        zval *callback = NULL;
        ZEND_HASH_FOREACH_VAL (Z_ARR(callbacks), callback) {
            php_scope_despite_exception(call, callback);
        }
        ZEND_HASH_FOREACH_END();
        zval_ptr_dtor(&callbacks);
    }
}

/* The values go now, so that their destructors run in their own scope. Only once, as a destructor
 * may build another value. */
static void finalize_locals(void *state, void *context)
{
    (void)context;
    locals *own = state;
    run_callbacks(own);
    if (!own->was_emptied) {
        own->was_emptied = true;
        zval map = take(&own->map);
        zval_ptr_dtor(&map);
        run_callbacks(own);
    }
}

static bool has_last_work(const void *state, bool in_globals, void *context)
{
    (void)in_globals, (void)context;
    const locals *own = state;
    return !Z_ISUNDEF(own->callbacks) || (!Z_ISUNDEF(own->map) && !own->was_emptied);
}

static void visit_locals(void *state, scope_visitor_t *visitor, void *context)
{
    (void)context;
    locals *own = state;
    visitor->value(visitor, &own->map);
    visitor->value(visitor, &own->callbacks);
}

static void destroy_locals(void *state, void *context)
{
    (void)context;
    locals *own = state;
    zval_ptr_dtor(&own->map);
    zval_ptr_dtor(&own->callbacks);
}

static bool register_locals(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "locals",
        .kind = SCOPE_SLOT_LOCAL,
        .state_size = sizeof(locals),
        .finalize = finalize_locals,
        .visit = visit_locals,
        .destroy = destroy_locals,
        .finalize_order = INT_MIN, /* before the session, which the callbacks may use */
        .pending = has_last_work,
    };
    weak_map_ce = php_scope_find_class("weakmap");
    return php_scope_add_slot(&slot, &key) && php_scope_add_functions(NULL, ext_functions);
}

/* While objects can still be released. */
static void drop_roots_locals(void)
{
    scope_drop(php_scope_root(), key);
}

const php_scope_feature php_scope_locals_feature = {
    .startup = register_locals,
    .deactivate = drop_roots_locals,
};
