/* `exit`, a lost client, a fatal error, a time limit and an ignored cancellation all end a request
 * with the exception of `exit`, which nothing can catch.
 *
 * It stops at the boundary, where it would leave the request's scope. The handler, if it was not on
 * the way, is unwound when it next runs. */
#include "stop.h"

#include "../scope/boundary.h"
#include "../scope/cancel.h"
#include "../scope/waiter.h"
#include "memory_limit.h"
#include "notices.h"

enum { STATUS_ERROR = 500, SECONDS_AFTER_CANCELLING = 5 };

/* The request whose exit the last switch carried out of it. */
static PHP_SCOPE_PER_THREAD php_scope_request *escaping;
#define escaping PHP_SCOPE_THREAD_COPY(escaping)

void php_scope_note_stop(php_scope_request *request, php_scope_stop_reason reason)
{
    if (request->phase != PHP_SCOPE_ENDED) {
        request->stop.reason = MAX(request->stop.reason, reason);
        request->stop.cuts_response |= reason >= PHP_SCOPE_STOPPED_BY_EXCEPTION && request->status;
    }
}

/* ---- Whose an exit is ---- */

static int forget_if_finished(zval *exit)
{
    return Z_REFCOUNT_P(exit) == 1 ? ZEND_HASH_APPLY_REMOVE : ZEND_HASH_APPLY_KEEP;
}

void php_scope_attribute_exit(zend_object *exception, php_scope_request *request)
{
    /* Its class has no destructor, so that flag is free to say "attributed". */
    if (!zend_is_unwind_exit(exception) || (OBJ_FLAGS(exception) & IS_OBJ_DESTRUCTOR_CALLED)) {
        return;
    }
    GC_ADD_FLAGS(exception, IS_OBJ_DESTRUCTOR_CALLED);
    if (request) {
        php_scope_note_stop(request, request->client_is_gone ? PHP_SCOPE_STOPPED_BY_LOST_CLIENT
                                                             : PHP_SCOPE_STOPPED_BY_EXIT);
        zval held;
        ZVAL_OBJ_COPY(&held, exception);
        request->exits = request->exits ? request->exits : zend_new_array(0);
        zend_hash_apply(request->exits, forget_if_finished);
        zend_hash_index_add_new(request->exits, exception->handle, &held);
    }
}

bool php_scope_is_exit_of(const zend_object *exception, const php_scope_request *request)
{
    return request->exits && zend_hash_index_exists(request->exits, exception->handle);
}

static void arm_boundary(const php_scope_request *current)
{
    php_scope_boundary_is_armed = escaping || (current && current->stop.is_due);
}

void php_scope_note_exit(php_scope_request *out, php_scope_request *in)
{
    php_scope_move_memory_errors(out, in);
    if (EG(exception)) {
        php_scope_attribute_exit(EG(exception), out);
    }
    escaping = out && EG(exception) && php_scope_is_exit_of(EG(exception), out) ? out : NULL;
    if (out && out->stop.reason == PHP_SCOPE_STOPPED_BY_FATAL_ERROR) {
        php_scope_allow_calls_again();
    }
    arm_boundary(in);
}

static zend_object *new_exit(php_scope_request *request)
{
    zend_object *exception = zend_create_unwind_exit();
    php_scope_attribute_exit(exception, request);
    return exception;
}

void php_scope_force_exit(void)
{
    zend_object *replaced = EG(exception);
    if (!replaced) {
        php_scope_throw_exit();
    } else if (!zend_is_unwind_exit(replaced)) {
        EG(exception) = new_exit(php_scope_current_request);
        OBJ_RELEASE(replaced);
    }
}

void php_scope_throw_exit(void)
{
    if (EG(exception)) {
        return;
    }
    zend_object *exit = new_exit(php_scope_current_request);
    if (EG(current_execute_data)) {
        zend_throw_exception_internal(exit);
    } else {
        /* There zend_throw_exception_internal() would jump. */
        EG(exception) = exit;
    }
}

/* zend_objects_destroy_object() keeps the pending exception in a local variable, and
 * zend_exception_set_previous() then drops it if it is an exit. */
void php_scope_note_replaced_exit(void)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        return;
    }
    if (request->phase == PHP_SCOPE_EXITED) {
        php_scope_force_exit();
        return;
    }
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object)) {
            php_scope_attribute_exit(object, request);
        }
    }
}

/* ---- What the handler is due ---- */

void php_scope_set_muted(php_scope_request *request, bool muted)
{
    zend_output_globals *output =
        request == php_scope_current_request ? &PHP_SCOPE_OUTPUT : &request->parked.output;
    /* A fiber that is suspended in an output handler must come back to the same layer. */
    if (request->is_muted == muted || output->running) {
        return;
    }
    zend_output_globals other = request->other_output;
    if (!other.flags) {
        zend_stack_init(&other.handlers, sizeof(php_output_handler *));
        other.flags = PHP_OUTPUT_ACTIVATED | PHP_OUTPUT_DISABLED;
    }
    request->other_output = *output;
    *output = other;
    request->is_muted = muted;
}

void php_scope_set_error_status(void)
{
    if (!SG(headers_sent)) {
        sapi_header_op(SAPI_HEADER_SET_STATUS, (void *)STATUS_ERROR);
    }
}

void (*php_scope_stop_hook)(php_scope_request *request);

static void make_due(php_scope_request *request)
{
    request->stop.is_due = true;
    if (php_scope_stop_hook) {
        php_scope_stop_hook(request);
    }
    arm_boundary(php_scope_current_request);
}

void php_scope_stop_handler(php_scope_request *request, php_scope_stop_reason reason)
{
    php_scope_note_stop(request, reason);
    if (request->phase <= PHP_SCOPE_EXITED) {
        request->phase = PHP_SCOPE_EXITED;
        php_scope_set_muted(request, true);
        make_due(request);
    } else if (reason == PHP_SCOPE_STOPPED_BY_FATAL_ERROR &&
               request->context == EG(current_fiber_context)) {
        php_scope_set_muted(request, true);
    }
}

void php_scope_cancel_handler(php_scope_request *request)
{
    request->stop.deadline = php_scope_now() + SECONDS_AFTER_CANCELLING;
    if (request->phase < PHP_SCOPE_FLUSHING) {
        bool is_running =
            request == php_scope_current_request && request->context == EG(current_fiber_context);
        php_scope_note_stop(request, PHP_SCOPE_STOPPED_BY_CANCELLATION);
        request->stop.cancelled = is_running ? PHP_SCOPE_DUE_WHEN_RESUMED : PHP_SCOPE_DUE_AT_ONCE;
        make_due(request);
    }
}

bool php_scope_is_past_deadline(const php_scope_request *request)
{
    return request->stop.deadline > 0 && php_scope_now() > request->stop.deadline;
}

void php_scope_stop_at_deadline(php_scope_request *request)
{
    /* Its shutdown functions get as long again. */
    request->stop.deadline = php_scope_now() + SECONDS_AFTER_CANCELLING;
    php_scope_set_error_status();
    php_scope_stop_handler(request, PHP_SCOPE_STOPPED_BY_CANCELLATION);
}

/* For the handler, which is about to go on at `frame`. NULL if nothing is due. */
static zend_object *take_due_exception(php_scope_request *request, zend_execute_data *frame)
{
    if (request->phase >= PHP_SCOPE_FLUSHING) {
        return NULL;
    }
    bool is_late = php_scope_is_past_deadline(request);
    if (is_late) {
        php_scope_stop_at_deadline(request);
    }
    if (is_late || request->phase == PHP_SCOPE_EXITED) {
        /* After a fatal error PHP would run none of the destructors that unwinding does. */
        php_scope_set_muted(request, request->stop.reason == PHP_SCOPE_STOPPED_BY_FATAL_ERROR &&
                                         request->phase == PHP_SCOPE_EXITED);
        return new_exit(request);
    }
    if (request->stop.cancelled != PHP_SCOPE_DUE_AT_ONCE || EG(exception)) {
        return NULL;
    }
    request->stop.cancelled = PHP_SCOPE_NOT_DUE;
    return php_scope_new_cancelled(request->scope, frame);
}

/* ---- The boundary ---- */

/* An exit has ended a call, a step or a fiber of the request. */
static void stop_at_boundary(php_scope_request *request)
{
    php_scope_allow_calls_again();
    php_scope_stop_handler(request, PHP_SCOPE_STOPPED_BY_EXIT);
    php_scope_tell_of_stop(request);
}

static bool is_handler(const php_scope_request *request, const zend_fiber_context *context)
{
    return request && request->stop.is_due && request->context == context;
}

void php_scope_stop_at_crossing(void)
{
    php_scope_request *exited = escaping;
    escaping = NULL;
    if (exited && EG(exception) && zend_is_unwind_exit(EG(exception))) {
        OBJ_RELEASE(php_scope_take_exception());
        stop_at_boundary(exited);
    }
    php_scope_request *request = php_scope_current_request;
    arm_boundary(request);
    if (!is_handler(request, EG(current_fiber_context))) {
        return;
    }
    if (php_scope_is_throwing_cancelled()) {
        request->stop.cancelled = PHP_SCOPE_NOT_DUE;
    }
    zend_object *due = take_due_exception(request, EG(current_execute_data));
    if (due) {
        /* An exit replaces any other exception. */
        zend_throw_exception_internal(due);
    }
}

void php_scope_stop_at_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    php_scope_request *request = php_scope_current_request;
    arm_boundary(request);
    if (!is_handler(request, to)) {
        return;
    }
    if (php_scope_is_throwing_cancelled() || php_scope_passes_cancelled_on(from)) {
        request->stop.cancelled = PHP_SCOPE_NOT_DUE;
    } else if (request->stop.cancelled == PHP_SCOPE_DUE_WHEN_RESUMED) {
        request->stop.cancelled = PHP_SCOPE_DUE_AT_ONCE;
    }
    if (php_scope_can_throw_into(from, to)) {
        const zend_fiber *fiber = php_scope_fiber_of_context(to);
        /* It goes on in a method of Fiber, whose caller finds this. */
        EG(exception) = take_due_exception(request, fiber ? fiber->execute_data : request->frame);
    }
}

/* A Fiber hands its exception to its resumer in `transfer`. Other contexts may leave it pending. */
void php_scope_stop_at_context_end(zend_fiber_transfer *transfer)
{
    php_scope_request *request = php_scope_current_request;
    bool is_handed_over = transfer->flags & ZEND_FIBER_TRANSFER_FLAG_ERROR;
    zend_object *exception = is_handed_over ? Z_OBJ(transfer->value) : EG(exception);
    if (!request || !exception) {
        return;
    }
    php_scope_attribute_exit(exception, request);
    if (!php_scope_is_exit_of(exception, request) ||
        php_scope_request_of(php_scope_suspended_scope(transfer->context)) == request) {
        return;
    }
    OBJ_RELEASE(exception);
    if (is_handed_over) {
        ZVAL_NULL(&transfer->value);
        transfer->flags = 0;
    } else {
        EG(exception) = NULL;
    }
    zend_fiber *fiber = php_scope_fiber_of_context(EG(current_fiber_context));
    if (fiber) {
        fiber->flags &= ~ZEND_FIBER_FLAG_THREW;
        ZVAL_NULL(&fiber->result);
    }
    stop_at_boundary(request);
}
