/* The output buffers that a request's fiber opens, unless it is the handler's, are taken off the
 * stack while it is suspended. So two fibers can each render a template. */
#include "../../state/capture.h"
#include "../../state/swoole.h"
#include "../request_state.h"

typedef struct own_buffers own_buffers;

typedef struct list_link {
    own_buffers *next;
    own_buffers **back;
} list_link;

/* What one fiber has opened on one stack. */
struct own_buffers {
    list_link of_request;
    own_buffers *older; /* of the same fiber */
    const zend_fiber_context *context;
    php_scope_request *request;
    php_scope_capture *capture; /* whose stack it is, held; NULL for the request's */
    int first;                  /* the level of the lowest, while they are on that stack */
    int rise;                   /* by how many levels they have moved since they were opened */
    zend_output_globals lifted;
};

static zif_handler engine_ob_start;
static zif_handler engine_ob_get_level;
static PHP_SCOPE_PER_THREAD HashTable *newest; /* own_buffers by fiber context */
#define newest PHP_SCOPE_THREAD_COPY(newest)

static own_buffers *buffers_of(const zend_fiber_context *context)
{
    /* zend_hash_index_find_ptr() lets the compiler assume that an entry is not NULL. */
    const zval *entry = newest ? zend_hash_index_find(newest, php_scope_key_of(context)) : NULL;
    return entry ? Z_PTR_P(entry) : NULL;
}

static zend_output_globals *globals_of(void *owner)
{
    php_scope_request *request = owner;
    if (request && request->is_muted) {
        return &request->other_output;
    }
    if (request == php_scope_current_request) {
        return &PHP_SCOPE_OUTPUT;
    }
    return &(request ? request : php_scope_server())->parked.output;
}

static zend_output_globals *stack_of(const own_buffers *own)
{
    return own->capture ? php_scope_stack_of_capture(own->capture) : globals_of(own->request);
}

/* ---- The record ---- */

static void detach_from_fiber(own_buffers *own)
{
    own_buffers *first = buffers_of(own->context);
    own_buffers **place = &first;
    while (*place != own) {
        ZEND_ASSUME(*place != NULL);
        place = &(*place)->older;
    }
    *place = own->older;
    /* zend_hash_index_find_ptr() assumes that no entry is NULL. */
    if (first) {
        zend_hash_index_update_ptr(newest, php_scope_key_of(own->context), first);
    } else {
        zend_hash_index_del(newest, php_scope_key_of(own->context));
    }
    if (!zend_hash_num_elements(newest)) {
        zend_array_destroy(newest);
        newest = NULL;
    }
    own->context = NULL;
    php_scope_watch_output(-1);
}

static void forget(own_buffers *own)
{
    if (own->context) {
        detach_from_fiber(own);
    }
    *own->of_request.back = own->of_request.next;
    if (own->of_request.next) {
        own->of_request.next->of_request.back = own->of_request.back;
    }
    php_scope_free_output_stack(&own->lifted);
    php_scope_release_capture(own->capture);
    efree(own);
}

static void visit_list(void *state, scope_visitor_t *visitor)
{
    for (own_buffers *own = *(own_buffers **)state; own; own = own->of_request.next) {
        php_output_handler **handlers = own->lifted.handlers.elements;
        for (int level = 0; level < own->lifted.handlers.top; level++) {
            if (handlers[level]->flags & PHP_OUTPUT_HANDLER_USER) {
                visitor->value(visitor, &handlers[level]->func.user->zoh);
            }
        }
    }
}

static void destroy_list(void *state)
{
    for (own_buffers **list = state; *list;) {
        forget(*list);
    }
}

static const php_scope_request_state list_of_request = {
    .size = sizeof(own_buffers *),
    .visit = visit_list,
    .destroy = destroy_list,
    .is_not_inherited = true,
};

/* The running fiber's record for the stack that is in force. */
static own_buffers *find(const php_scope_request *request)
{
    php_scope_capture *capture = php_scope_hold_capture();
    own_buffers *own = buffers_of(EG(current_fiber_context));
    while (own && !(own->request == request && own->capture == capture)) {
        own = own->older;
    }
    php_scope_release_capture(capture);
    return own;
}

static own_buffers *add(php_scope_request *request)
{
    const zend_fiber_context *context = EG(current_fiber_context);
    php_scope_capture *capture = php_scope_hold_capture();
    own_buffers **list = php_scope_claim_state(&list_of_request);
    own_buffers *own = emalloc(sizeof(*own));
    *own = (own_buffers){{*list, list}, buffers_of(context), context, request,
                         capture,       .first = INT_MAX};
    php_scope_init_output_stack(&own->lifted);
    if (*list) {
        (*list)->of_request.back = &own->of_request.next;
    }
    *list = own;
    newest = newest ? newest : zend_new_array(0);
    zend_hash_index_update_ptr(newest, php_scope_key_of(context), own);
    php_scope_watch_output(1);
    return own;
}

static ZEND_NAMED_FUNCTION(wrap_ob_start)
{
    engine_ob_start(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    php_scope_request *request = php_scope_current_request;
    const zend_fiber_context *context = EG(current_fiber_context);
    if (request && context != request->context && context != EG(main_fiber_context) &&
        Z_TYPE_P(return_value) == IS_TRUE && !request->is_muted) {
        own_buffers *own = find(request);
        own = own ? own : add(request);
        own->first = MIN(own->first, OG(active)->level);
    }
}

/* After an exception, a template engine closes buffers until the level is what it was. So the level
 * must not show what other fibers have opened or closed beneath. At 0 there is nothing to close. */
static ZEND_NAMED_FUNCTION(wrap_ob_get_level)
{
    engine_ob_get_level(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    const own_buffers *own = UNEXPECTED(newest) ? find(php_scope_current_request) : NULL;
    if (own && Z_TYPE_P(return_value) == IS_LONG && Z_LVAL_P(return_value) > 0) {
        RETURN_LONG(MAX(0, Z_LVAL_P(return_value) - own->rise));
    }
}

/* ---- Switching ---- */

/* A loop's fiber that has finished the request's callback has not, although it lives on. */
static bool is_still_in(const php_scope_request *request, zend_fiber_context *context)
{
    const zend_fiber *fiber = php_scope_fiber_of_context(context);
    if (context->status == ZEND_FIBER_STATUS_DEAD) {
        return false;
    }
    if (!fiber || php_scope_current_request == request ||
        php_scope_request_of_member(&fiber->std) == request) {
        return true;
    }
    for (const php_scope_call *call = php_scope_fiber_of(fiber)->calls; call; call = call->outer) {
        const zval *target = &call->frame->This;
        if (Z_TYPE_P(target) == IS_OBJECT && Z_OBJCE_P(target) == php_scope_ce &&
            php_scope_request_of(php_scope_of(Z_OBJ_P(target))) == request) {
            return true;
        }
    }
    return false;
}

static void lift(own_buffers *own, zend_fiber_context *context)
{
    bool is_inside = is_still_in(own->request, context);
    if (own->lifted.handlers.top) {
        /* They could not be put back. Freeing them might run PHP code, so the request does that. */
        if (!is_inside) {
            detach_from_fiber(own);
        }
        return;
    }
    zend_output_globals *stack = stack_of(own);
    if (is_inside && own->first < stack->handlers.top && !php_scope_is_output_busy(stack)) {
        php_scope_move_output_handlers(stack, own->first, &own->lifted);
    } else {
        forget(own);
    }
}

static void put_back(own_buffers *own)
{
    if (!own) {
        return;
    }
    put_back(own->older);
    php_scope_capture *capture = own->capture;
    own->capture = php_scope_hold_open_capture(capture);
    php_scope_release_capture(capture);
    zend_output_globals *stack = stack_of(own);
    if (own->lifted.handlers.top && !php_scope_is_output_busy(stack)) {
        own->rise += stack->handlers.top - own->first;
        own->first = stack->handlers.top;
        php_scope_move_output_handlers(&own->lifted, 0, stack);
    }
}

static void on_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    /* A fiber that starts or resumes another is not suspended: that one prints into its buffers. */
    const zend_fiber *fiber = php_scope_fiber_of_context(from);
    bool is_calling = fiber && fiber->caller && from->status != ZEND_FIBER_STATUS_DEAD &&
                      !php_scope_is_switching_coroutines;
    for (own_buffers *own = is_calling ? NULL : buffers_of(from), *older = NULL; own; own = older) {
        older = own->older;
        lift(own, from);
    }
    put_back(buffers_of(to));
}

static void *current_owner(void)
{
    return php_scope_current_request;
}

static bool wrap_start(void)
{
    php_scope_wrap(NULL, "ob_start", wrap_ob_start, &engine_ob_start);
    php_scope_wrap(NULL, "ob_get_level", wrap_ob_get_level, &engine_ob_get_level);
    return true;
}

static void add_state(void)
{
    static const php_scope_output_hook hook = {current_owner, globals_of, on_switch};
    php_scope_output = &hook;
    newest = NULL;
    php_scope_add_request_state(&list_of_request);
}

const php_scope_feature php_scope_fiber_buffers_feature = {
    .startup = wrap_start,
    .first_use = add_state,
};
