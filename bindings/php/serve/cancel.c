/* Cancelling a request's scope also cancels its handler, and the scopes made inside it. */
#include "cancel.h"

#include "../scope/cancel.h"
#include "stop.h"

/* A request's scope and those made inside it form a ring. */
typedef struct ring {
    struct ring *next;
    struct ring *previous;
    scope_t *scope;
} ring;

static scope_key_t key;

static ring *ring_of(scope_t *scope)
{
    void *state = NULL;
    scope_get(scope, key, &state);
    ring *own = state;
    if (own && !own->scope) {
        *own = (ring){own, own, scope};
    }
    return own;
}

static void join_ring(scope_t *scope)
{
    ring *creator = php_scope_current_request ? ring_of(php_scope_current()) : NULL;
    ring *own = creator ? ring_of(scope) : NULL;
    if (own) {
        *own = (ring){creator, creator->previous, scope};
        own->previous->next = creator->previous = own;
    }
}

static void leave_ring(void *state, void *context)
{
    (void)context;
    const ring *own = state;
    own->previous->next = own->next;
    own->next->previous = own->previous;
}

/* A request that was begun inside another has its scopes in the same ring. */
static bool is_made_inside(scope_t *scope, const php_scope_request *request)
{
    const php_scope_request *own = php_scope_request_of(scope);
    return own == request ||
           (own && own->scope == scope && php_scope_request_of(own->caller) == request);
}

void php_scope_list_inner_scopes(scope_t *scope, const php_scope_request *request, zval *inner)
{
    const ring *first = scope_peek(scope, key);
    if (!first || first->next == first) {
        ZVAL_EMPTY_ARRAY(inner);
        return;
    }
    array_init(inner);
    for (const ring *member = first->next; member != first; member = member->next) {
        zend_object *object = php_scope_object_of(member->scope);
        if (!(OBJ_FLAGS(object) & IS_OBJ_FREE_CALLED) && is_made_inside(member->scope, request)) {
            GC_ADDREF(object);
            add_next_index_object(inner, object);
        }
    }
}

static void cancel_inner_scopes(scope_t *scope, const php_scope_request *request, zval *reason)
{
    /* Listeners may drop scopes, and make more. */
    zval inner;
    php_scope_list_inner_scopes(scope, request, &inner);
    zval *object = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR(inner), object) {
        php_scope_cancel(php_scope_of(Z_OBJ_P(object)), reason);
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&inner);
}

static void set_error_status(void *argument)
{
    (void)argument;
    php_scope_set_error_status();
}

static void cancel_request(scope_t *scope, zval *reason, zval *fibers)
{
    php_scope_request *request = scope_peek(scope, php_scope_request_key);
    if (!request) {
        return;
    }
    if (request->phase < PHP_SCOPE_FLUSHING) {
        php_scope_run(scope, set_error_status, NULL);
        zend_fiber *handler =
            request->context ? php_scope_fiber_of_context(request->context) : NULL;
        if (handler) {
            GC_ADDREF(&handler->std);
            add_next_index_object(fibers, &handler->std);
        }
    }
    php_scope_cancel_handler(request);
    cancel_inner_scopes(scope, request, reason);
}

static bool register_ring(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "inner scopes",
        .kind = SCOPE_SLOT_LOCAL,
        .state_size = sizeof(ring),
        .destroy = leave_ring,
    };
    php_scope_cancel_hook = cancel_request;
    return php_scope_add_slot(&slot, &key);
}

static void watch_scopes(void)
{
    php_scope_creation_hook = join_ring;
}

static void stop_watching(void)
{
    php_scope_creation_hook = NULL;
}

const php_scope_feature php_scope_request_cancel_feature = {
    .startup = register_ring,
    .first_use = watch_scopes,
    .post_deactivate = stop_watching,
};
