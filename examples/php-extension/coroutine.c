/* A fiber context that is not a Fiber. Nothing here calls the scope extension: a context joins the
 * scope that is current in zend_fiber_init_context(), and leaves when it is destroyed. */
#include "example.h"

#include "zend_exceptions.h"
#include "zend_fibers.h"

typedef struct coroutine {
    zend_fiber_context context; /* first, so that the running context leads here */
    zend_fiber_context *caller; /* NULL unless it is running */
    bool is_dropped;
    zval body;
    zend_object std;
} coroutine;

static zend_class_entry *coroutine_ce;
static zend_object_handlers handlers;

static coroutine *coroutine_of(zend_object *object)
{
    return (coroutine *)((char *)object - offsetof(coroutine, std));
}

static bool can_resume(const coroutine *self)
{
    return self->context.stack && self->context.status != ZEND_FIBER_STATUS_DEAD && !self->caller;
}

static void run_body(coroutine *self)
{
    /* The engine needs a frame under the body's, or an exception there is fatal. */
    static const zend_function base = {ZEND_INTERNAL_FUNCTION};
    EG(current_execute_data) =
        zend_vm_stack_push_call_frame(ZEND_CALL_TOP_FUNCTION, (zend_function *)&base, 0, NULL);
    EG(current_execute_data)->prev_execute_data = NULL;

    zval result;
    call_user_function(NULL, NULL, &self->body, &result, 0, NULL);
    zval_ptr_dtor(&result);
}

static void enter_context(zend_fiber_transfer *transfer)
{
    coroutine *self = (coroutine *)EG(current_fiber_context);
    EG(active_fiber) = NULL;
    EG(jit_trace_num) = 0;
#ifdef ZEND_CHECK_STACK_LIMIT
    EG(stack_base) = zend_fiber_stack_base(self->context.stack);
    EG(stack_limit) = zend_fiber_stack_limit(self->context.stack);
#endif
    zend_vm_stack_init();
    zend_first_try
    {
        if (!self->is_dropped) {
            run_body(self);
        }
    }
    zend_catch
    {
        transfer->flags = ZEND_FIBER_TRANSFER_FLAG_BAILOUT;
    }
    zend_end_try();
    zend_vm_stack_destroy();
    transfer->context = self->caller;
}

/* An exception that ends the body is still pending when this returns. */
static void resume(coroutine *self)
{
    zend_fiber_transfer transfer = {.context = &self->context};
    self->caller = EG(current_fiber_context);
    zend_fiber_switch_context(&transfer);
    self->caller = NULL;
    if (transfer.flags & ZEND_FIBER_TRANSFER_FLAG_BAILOUT) {
        zend_bailout();
    }
}

static zend_object *create_coroutine(zend_class_entry *ce)
{
    coroutine *self = zend_object_alloc(sizeof(*self), ce);
    zend_object_std_init(&self->std, ce);
    self->std.handlers = &handlers;
    return &self->std;
}

/* Unwinds a body that has not ended. */
static void drop_coroutine(zend_object *object)
{
    coroutine *self = coroutine_of(object);
    if (!can_resume(self)) {
        return;
    }
    zend_object *pending = EG(exception);
    const zend_op *throwing_opline = EG(opline_before_exception);
    EG(exception) = NULL;
    self->is_dropped = true;
    resume(self);
    if (EG(exception) && zend_is_graceful_exit(EG(exception))) {
        OBJ_RELEASE(EG(exception));
        EG(exception) = NULL;
    }
    EG(opline_before_exception) = throwing_opline;
    if (EG(exception)) {
        zend_object *thrown = EG(exception);
        EG(exception) = pending;
        zend_throw_exception_internal(thrown);
    } else {
        EG(exception) = pending;
    }
}

static void free_coroutine(zend_object *object)
{
    coroutine *self = coroutine_of(object);
    zend_object_std_dtor(object);
    /* After a fatal error, destructors do not run. */
    if (can_resume(self)) {
        zend_fiber_destroy_context(&self->context);
    }
    zval_ptr_dtor(&self->body);
}

void example_init_coroutine(zend_class_entry *ce)
{
    coroutine_ce = ce;
    ce->create_object = create_coroutine;
    handlers = std_object_handlers;
    handlers.offset = offsetof(coroutine, std);
    handlers.clone_obj = NULL;
    handlers.dtor_obj = drop_coroutine;
    handlers.free_obj = free_coroutine;
}

ZEND_METHOD(ScopeExample_Coroutine, __construct)
{
    (void)return_value;
    coroutine *self = coroutine_of(Z_OBJ_P(ZEND_THIS));
    if (example_take_closure(execute_data, &self->body)) {
        zend_fiber_init_context(&self->context, coroutine_ce, enter_context, EG(fiber_stack_size));
    }
}

ZEND_METHOD(ScopeExample_Coroutine, resume)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    coroutine *self = coroutine_of(Z_OBJ_P(ZEND_THIS));
    if (!can_resume(self) || zend_fiber_switch_blocked()) {
        zend_throw_error(NULL, "Cannot resume the coroutine now");
        RETURN_THROWS();
    }
    resume(self);
}

ZEND_METHOD(ScopeExample_Coroutine, pause)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    coroutine *self = (coroutine *)EG(current_fiber_context);
    if (self->context.kind != coroutine_ce || self->is_dropped || zend_fiber_switch_blocked()) {
        zend_throw_error(NULL, "Cannot pause here");
        RETURN_THROWS();
    }
    zend_fiber_transfer transfer = {.context = self->caller};
    zend_fiber_switch_context(&transfer);
    if (self->is_dropped) {
        zend_throw_graceful_exit();
    }
}
