/* Scope\cancel(): marks a scope's members, and throws into its fibers as they are resumed. */
#include "cancel.h"

#include "../engine/modules.h"
#include "fiber.h"
#include "listeners.h"

#include "zend_exceptions.h"

#include "cancel_arginfo.h"

/* In zend_fiber.flags, of which the engine uses the lowest bits. */
enum { IS_DUE = 1 << 7, WAS_TOLD = 1 << 6 };

void (*php_scope_cancel_hook)(scope_t *scope, zval *reason, zval *fibers);

static PHP_SCOPE_PER_THREAD zend_array *listeners;
#define listeners PHP_SCOPE_THREAD_COPY(listeners)
static zif_handler engine_throw;

static scope_t *scope_of(const zend_object *member)
{
    return scope_member_scope(php_scope_member_of(member));
}

/* zend_fiber_object_destroy() and the collector set a pending exception aside, and would lose it.
 */
static bool is_run_by_engine(const zend_fiber *fiber)
{
    return fiber && ((fiber->flags & ZEND_FIBER_FLAG_DESTROYED) || php_scope_is_collector(fiber));
}

bool php_scope_can_throw_into(zend_fiber_context *from, zend_fiber_context *to)
{
    const zend_fiber *leaving = php_scope_fiber_of_context(from);
    return !EG(exception) && !CG(unclean_shutdown) && !is_run_by_engine(leaving) &&
           !is_run_by_engine(php_scope_fiber_of_context(to));
}

static bool has_thrown(zend_fiber_context *context, uint8_t other_flags)
{
    const zend_fiber *fiber = php_scope_fiber_of_context(context);
    uint8_t flags = ZEND_FIBER_FLAG_THREW | other_flags;
    return fiber && (fiber->flags & flags) == flags;
}

bool php_scope_is_due_cancelled(const zend_fiber *fiber)
{
    return fiber->flags & IS_DUE;
}

bool php_scope_passes_cancelled_on(zend_fiber_context *from)
{
    return has_thrown(from, WAS_TOLD);
}

/* The scope whose Cancelled is due where `fiber` waits, or NULL. One serves the fiber and every
 * generator that runs in it. */
static scope_t *take_cancellation(zend_fiber *fiber)
{
    scope_t *scope = fiber->flags & IS_DUE ? scope_of(&fiber->std) : NULL;
    for (zend_execute_data *frame = fiber->execute_data;
         php_scope_running_generators_to_tell && frame && frame != fiber->stack_bottom;
         frame = frame->prev_execute_data) {
        zend_generator *generator = php_scope_generator_of_frame(frame);
        if (generator && php_scope_take_generator_cancellation(generator)) {
            scope = scope_of(&generator->std);
        }
    }
    if (scope) {
        fiber->flags = (fiber->flags & ~IS_DUE) | WAS_TOLD;
    }
    return scope;
}

static void throw_if_due(zend_fiber_context *from, zend_fiber_context *to)
{
    zend_fiber *fiber = php_scope_fiber_of_context(to);
    if (!fiber || !((fiber->flags & IS_DUE) || php_scope_running_generators_to_tell)) {
        return;
    }
    if (php_scope_passes_cancelled_on(from)) {
        take_cancellation(fiber);
    } else if (php_scope_can_throw_into(from, to) && !has_thrown(from, 0)) {
        scope_t *scope = take_cancellation(fiber);
        /* It goes on in a method of Fiber, whose caller finds this. If it has not started,
         * zend_call_function() finds it, and calls nothing. */
        EG(exception) = scope ? php_scope_new_cancelled(scope, fiber->execute_data) : NULL;
    }
}

/* zend_throw_exception_internal() would put what is thrown in front of the Cancelled. */
static ZEND_NAMED_FUNCTION(wrap_throw)
{
    zend_fiber *fiber = (zend_fiber *)Z_OBJ_P(ZEND_THIS);
    zval *thrown = ZEND_CALL_ARG(execute_data, 1);
    bool will_throw = ZEND_NUM_ARGS() == 1 && Z_TYPE_P(thrown) == IS_OBJECT &&
                      instanceof_function(Z_OBJCE_P(thrown), zend_ce_throwable) &&
                      fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED && !fiber->caller &&
                      !zend_fiber_switch_blocked();
    scope_t *scope = will_throw ? take_cancellation(fiber) : NULL;
    zend_object *replaced = scope ? Z_OBJ_P(thrown) : NULL;
    if (replaced) {
        ZVAL_OBJ(thrown, php_scope_new_cancelled(scope, fiber->execute_data));
    }
    engine_throw(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    php_scope_release_object(&replaced);
}

/* A Fiber that has no callable yet has not started either. */
static bool is_collector(const zend_fiber *fiber)
{
    return fiber->context.status != ZEND_FIBER_STATUS_INIT && php_scope_is_collector(fiber);
}

static void mark_members(scope_t *scope, zval *fibers)
{
    for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
        zend_object *object = php_scope_object_of_member(member);
        if (object && object->ce == zend_ce_generator) {
            php_scope_cancel_generator((zend_generator *)object);
        } else if (object && !is_collector((zend_fiber *)object)) {
            ((zend_fiber *)object)->flags |= IS_DUE;
            GC_ADDREF(object);
            add_next_index_object(fibers, object);
        }
        php_scope_switch_hooks.arriving = throw_if_due;
        php_scope_switch_hooks.has_any = true;
    }
}

void php_scope_cancel(scope_t *scope, zval *reason)
{
    if (!php_scope_mark_cancelled(scope, reason)) {
        return;
    }
    zval arguments[3];
    ZVAL_OBJ_COPY(&arguments[0], php_scope_object_of(scope));
    ZVAL_COPY_VALUE(&arguments[1], reason);
    array_init(&arguments[2]);
    mark_members(scope, &arguments[2]);
    if (php_scope_cancel_hook) {
        php_scope_cancel_hook(scope, reason, &arguments[2]);
    }
    php_scope_call_listeners(listeners, 3, arguments);
    zval_ptr_dtor(&arguments[2]);
    zval_ptr_dtor(&arguments[0]);
}

ZEND_FUNCTION(Scope_cancel)
{
    (void)return_value;
    zend_object *scope = NULL;
    zval *reason = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
    Z_PARAM_OBJ_OF_CLASS(scope, php_scope_ce)
    Z_PARAM_OPTIONAL
    Z_PARAM_OBJECT_OF_CLASS_OR_NULL(reason, zend_ce_throwable)
    ZEND_PARSE_PARAMETERS_END();
    if (scope == php_scope_root_object) {
        zend_argument_value_error(1, "must not be the root scope");
        RETURN_THROWS();
    }
    php_scope_cancel(php_scope_of(scope), reason ? reason : &EG(uninitialized_zval));
}

ZEND_FUNCTION(Scope_is_cancelled)
{
    zend_object *scope = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ_OF_CLASS(scope, php_scope_ce)
    ZEND_PARSE_PARAMETERS_END();
    RETURN_BOOL(php_scope_is_cancelled(php_scope_of(scope)));
}

ZEND_FUNCTION(Scope_on_cancel)
{
    (void)return_value;
    php_scope_add_listener(&listeners, execute_data);
}

static bool declare(void)
{
    php_scope_cancelled_ce = register_class_Scope_Cancelled(zend_ce_error);
    php_scope_wrap(zend_ce_fiber, "throw", wrap_throw, &engine_throw);
    return php_scope_add_functions(NULL, ext_functions) && php_scope_register_cancellation();
}

static void free_listeners(void)
{
    php_scope_free_listeners(&listeners);
}

static void forget_cancellations(void)
{
    php_scope_switch_hooks.arriving = NULL;
    php_scope_running_generators_to_tell = 0;
    listeners = NULL;
}

const php_scope_feature php_scope_cancel_feature = {
    .startup = declare,
    .deactivate = free_listeners,
    .post_deactivate = forget_cancellations,
};
