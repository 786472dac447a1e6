#include "suspension.h"

#include "../../scope/cancel.h"
#include "../client/safe_points.h"

#include "ext/standard/file.h"
#include "zend_weakrefs.h"

/* In zend_fiber.flags, beside those of scope/cancel.c. */
enum { IS_OWNED_BY_LOOP = 1 << 5, IS_OWNED_BY_STARTER = 1 << 4, HAS_NO_OWNER = 1 << 3 };

static PHP_SCOPE_PER_THREAD struct {
    zend_object *owns_fiber;
    const zend_function *suspend;
    const zend_function *resume;
    HashTable borrowed_fibers; /* weakly: those that are their starters' */
    php_scope_link sleeping;
} calls;
#define calls PHP_SCOPE_THREAD_COPY(calls)

/* As ZEND_DO_FCALL. Beneath a frame of zend_call_function()'s, callbacks.c would have to look for
 * work that the C caller has left half done. `fiber` is NULL for a static method. */
static zend_always_inline void call_fiber_method(const zend_function *method, zend_object *fiber)
{
    zend_execute_data *caller = EG(current_execute_data);
    zend_execute_data *frame = zend_vm_stack_push_call_frame_ex(
        ZEND_CALL_FRAME_SLOT * sizeof(zval), fiber ? ZEND_CALL_HAS_THIS : 0,
        (zend_function *)method, 0, fiber ? (void *)fiber : zend_ce_fiber);
    zval result;
    ZVAL_NULL(&result);
    frame->prev_execute_data = caller;
    EG(current_execute_data) = frame;
    method->internal_function.handler(frame, &result);
    EG(current_execute_data) = caller;
    zend_vm_stack_free_call_frame(frame);
    i_zval_ptr_dtor(&result);
    if (UNEXPECTED(EG(exception)) && caller->func && ZEND_USER_CODE(caller->func->type)) {
        zend_rethrow_exception(caller);
    }
}

/* ---- Whether to suspend ---- */

static bool is_guarded(const zend_execute_data *frame)
{
    (void)frame;
    return true;
}

/* After `(new Fiber($body))->start()` there is nobody who could drop it, and it is meant to run. */
void php_scope_note_serving_fiber(zend_fiber *fiber)
{
    if (GC_REFCOUNT(&fiber->std) == 1) {
        fiber->flags |= HAS_NO_OWNER;
    }
}

static zend_never_inline void ask_whose(zend_fiber *fiber, bool has_called_serve)
{
    zval answer;
    ZVAL_NULL(&answer);
    if (calls.owns_fiber) {
        zval question;
        ZVAL_BOOL(&question, has_called_serve);
        php_scope_call_closure(calls.owns_fiber, &question, &answer);
    }
    bool is_default = Z_TYPE(answer) == IS_NULL && has_called_serve;
    if (Z_TYPE(answer) == IS_TRUE || (is_default && (fiber->flags & HAS_NO_OWNER))) {
        fiber->flags |= IS_OWNED_BY_LOOP;
    } else if (is_default) {
        fiber->flags |= IS_OWNED_BY_STARTER;
        ZVAL_PTR(&answer, fiber);
        zend_weakrefs_hash_add(&calls.borrowed_fibers, &fiber->std, &answer);
    }
    zval_ptr_dtor(&answer);
}

/* Whoever started any other fiber would take the suspension for one of its own. */
static bool may_borrow(zend_fiber *fiber, const php_scope_request *request)
{
    bool has_called_serve = request->context == &fiber->context;
    if (!(fiber->flags & (IS_OWNED_BY_LOOP | IS_OWNED_BY_STARTER))) {
        ask_whose(fiber, has_called_serve);
    }
    return fiber->flags & (IS_OWNED_BY_LOOP | (has_called_serve ? IS_OWNED_BY_STARTER : 0));
}

bool php_scope_may_suspend(const php_scope_call_guard *guard)
{
    const php_scope_request *request = php_scope_current_request;
    const php_scope_instance *instance = php_scope_current_instance;
    zend_fiber *fiber = EG(active_fiber);
    return request && instance && instance->request == request && php_scope_loop.watch &&
           !guard->must_block && fiber && &fiber->context == EG(current_fiber_context) &&
           !php_scope_is_collector(fiber) && !php_scope_is_collecting_openly() &&
           php_scope_may_suspend_unasked(request, is_guarded) && php_scope_has_own_poller() &&
           may_borrow(fiber, request);
}

/* ---- Suspending ---- */

/* The globals that a function sets for as long as it runs, and its fiber's siblings would see. */
typedef struct globals_of_call {
    int error_number;
    zend_error_handling_t error_handling;
    zend_class_entry *exception_class;
    int waits_for_process;
    HashTable *wrapper_errors;
    zval last_http_headers;
} globals_of_call;

static globals_of_call set_globals_aside(void)
{
    globals_of_call own = {.error_number = errno,
                           .error_handling = EG(error_handling),
                           .exception_class = EG(exception_class),
                           .waits_for_process = FG(pclose_wait),
                           .wrapper_errors = FG(wrapper_errors)};
#if PHP_SCOPE_HAS_LAST_HTTP_HEADERS
    ZVAL_COPY_VALUE(&own.last_http_headers, &BG(last_http_headers));
    ZVAL_UNDEF(&BG(last_http_headers));
#endif
    EG(error_handling) = EH_NORMAL;
    EG(exception_class) = NULL;
    FG(pclose_wait) = 0;
    FG(wrapper_errors) = NULL;
    return own;
}

static void put_globals_back(const globals_of_call *own)
{
    if (FG(wrapper_errors)) {
        zend_hash_destroy(FG(wrapper_errors));
        efree(FG(wrapper_errors));
    }
#if PHP_SCOPE_HAS_LAST_HTTP_HEADERS
    zval_ptr_dtor(&BG(last_http_headers));
    ZVAL_COPY_VALUE(&BG(last_http_headers), &own->last_http_headers);
#endif
    EG(error_handling) = own->error_handling;
    EG(exception_class) = own->exception_class;
    FG(pclose_wait) = own->waits_for_process;
    FG(wrapper_errors) = own->wrapper_errors;
    errno = own->error_number;
}

static void mark_waiting(bool is_waiting)
{
    for (const php_scope_call_guard *guard = php_scope_current_guard; guard; guard = guard->outer) {
        guard->hold->is_waiting = is_waiting;
    }
}

static void resume(php_scope_sleeper *sleeper)
{
    php_scope_call_hold *hold = PHP_SCOPE_LINKED(sleeper, php_scope_call_hold, sleeper);
    zend_object *fiber = &hold->fiber->std;
    if (!(hold->fiber->flags & IS_OWNED_BY_LOOP)) {
        GC_ADDREF(fiber);
    }
    hold->fiber = NULL;
    call_fiber_method(calls.resume, fiber);
    OBJ_RELEASE(fiber);
}

/* A loop keeps its fibers through what will resume them, which is us. Any other can be dropped, and
 * zend_fiber_object_destroy() then resumes it with an exception. */
static void fall_asleep(php_scope_call_hold *hold)
{
    hold->sleeper.go_on = resume;
    hold->fiber = EG(active_fiber);
    hold->scope = php_scope_current();
    if (hold->fiber->flags & IS_OWNED_BY_LOOP) {
        GC_ADDREF(&hold->fiber->std);
    }
    php_scope_list_append(&calls.sleeping, &hold->in_sleeping);
    php_scope_list_append(&php_scope_current_request->waiting_calls, &hold->in_request);
    php_scope_loop.waiting_calls++;
}

static void get_up(php_scope_call_hold *hold)
{
    /* If the poller did not wake it, the loop has yet to learn that it may stop watching. */
    if (hold->fiber) {
        php_scope_signal_poller();
    }
    php_scope_end_sleep(&hold->sleeper);
    php_scope_list_remove(&hold->in_sleeping);
    php_scope_list_remove(&hold->in_request);
    php_scope_loop.waiting_calls--;
    if (hold->fiber && (hold->fiber->flags & IS_OWNED_BY_LOOP)) {
        /* Whoever resumed it has a reference too. */
        GC_DELREF(&hold->fiber->std);
    }
    hold->fiber = NULL;
}

/* For a call whose fiber will never run again. */
static void abandon(php_scope_call_hold *hold)
{
    for (nfds_t i = 0; !hold->sleeper.has_lost_descriptor && i < hold->fd_count; i++) {
        php_scope_sever_socket(hold->fds[i].fd, hold->forks);
    }
    php_scope_abandon_hold(hold);
    get_up(hold);
}

/* After a fatal error a fiber is freed without being unwound. */
static void forget_fiber(zval *entry)
{
    const zend_fiber *fiber = Z_PTR_P(entry);
    if (fiber->context.status != ZEND_FIBER_STATUS_SUSPENDED) {
        return;
    }
    PHP_SCOPE_EACH_LINK(link, &calls.sleeping)
    {
        php_scope_call_hold *hold = PHP_SCOPE_LINKED(link, php_scope_call_hold, in_sleeping);
        if (hold->fiber == fiber) {
            abandon(hold);
            return;
        }
    }
}

/* The exception stays pending, so that the function calls no PHP code on its way out. */
static void abort_call(php_scope_call_guard *guard)
{
    guard->is_aborted = true;
    guard->hold->exception = EG(exception);
    GC_ADDREF(EG(exception));
    guard->hold->error_reporting = EG(error_reporting);
    EG(error_reporting) &= E_FATAL_ERRORS;
}

/* A fiber of the loop's that runs a request's callback is no member of its scope. */
static void tell_if_cancelled(const php_scope_call_hold *hold)
{
    if (hold->is_cancelled && !EG(exception)) {
        zend_throw_exception_internal(
            php_scope_new_cancelled(php_scope_current(), EG(current_execute_data)));
    }
}

/* A cancelled request that goes on is stopped when its handler is next resumed after a while. */
static php_scope_time sooner_if_cancelled(php_scope_time deadline)
{
    double stop = php_scope_current_request->stop.deadline;
    php_scope_time just_after = (php_scope_time)(stop * PHP_SCOPE_SECOND) + PHP_SCOPE_MILLISECOND;
    return stop > 0 && just_after > php_scope_clock() ? MIN(deadline, just_after) : deadline;
}

/* Only a young request goes before clients' sockets, since a long one would keep them waiting. */
static bool is_young(php_scope_request *request)
{
    const php_scope_time youth = 20 * PHP_SCOPE_MILLISECOND;
    php_scope_time now = php_scope_clock();
    if (!request->first_waited) {
        request->first_waited = now;
    }
    return now - request->first_waited < youth;
}

bool php_scope_suspend(php_scope_call_guard *guard, const struct pollfd *fds, nfds_t count,
                       php_scope_time deadline)
{
    php_scope_call_hold *hold = php_scope_hold_of(guard);
    php_scope_claim_for(php_scope_current_guard);
    globals_of_call globals = set_globals_aside();
    hold->sleeper.is_urgent = php_scope_loop.watched_sockets && is_young(php_scope_current_request);
    bool can_sleep =
        php_scope_begin_sleep(&hold->sleeper, fds, count, sooner_if_cancelled(deadline));
    if (can_sleep) {
        hold->fds = fds;
        hold->fd_count = guard->rule->only_watches && !guard->rule->has_driver ? 0 : count;
        fall_asleep(hold);
        mark_waiting(true);
        php_scope_set_watching(true);
        if (EXPECTED(!EG(exception))) {
            call_fiber_method(calls.suspend, NULL);
        }
        mark_waiting(false);
        get_up(hold);
        tell_if_cancelled(hold);
    } else {
        php_scope_end_sleep(&hold->sleeper);
    }
    put_globals_back(&globals);
    if (EG(exception)) {
        abort_call(guard);
    }
    return can_sleep;
}

void php_scope_finish_suspending(php_scope_call_guard *guard)
{
    php_scope_call_hold *hold = guard->hold;
    if (hold->in_sleeping.next) {
        get_up(hold);
    }
    if (hold->exception) {
        /* What the function has thrown since is only about the wait that we cut short. */
        zend_object *later = EG(exception);
        EG(exception) = hold->exception;
        EG(error_reporting) = hold->error_reporting;
        php_scope_release_object(&later);
    }
}

/* ---- Waking ---- */

void php_scope_wake_cancelled(php_scope_request *request, const scope_t *scope)
{
    bool is_whole = scope == request->scope || !request->scope;
    PHP_SCOPE_EACH_LINK(link, &request->waiting_calls)
    {
        php_scope_call_hold *hold = PHP_SCOPE_LINKED(link, php_scope_call_hold, in_request);
        /* What becomes of a handler is for stop.c to say. */
        hold->is_cancelled |= is_whole ? hold->context != request->context : hold->scope == scope;
        if (hold->fiber && (hold->is_cancelled || php_scope_is_due_cancelled(hold->fiber))) {
            php_scope_wake(&hold->sleeper);
        }
    }
}

void php_scope_wake_handler(php_scope_request *request)
{
    PHP_SCOPE_EACH_LINK(link, &request->waiting_calls)
    {
        php_scope_call_hold *hold = PHP_SCOPE_LINKED(link, php_scope_call_hold, in_request);
        if (hold->context == request->context) {
            php_scope_wake(&hold->sleeper);
        }
    }
}

/* ---- Setting up ---- */

void php_scope_allow_suspending(zend_object *owns_fiber)
{
    zend_hash_init(&calls.borrowed_fibers, 0, NULL, forget_fiber, false);
    zend_hash_real_init_mixed(&calls.borrowed_fibers);
    calls.owns_fiber = owns_fiber;
    if (owns_fiber) {
        GC_ADDREF(owns_fiber);
    }
    calls.suspend = zend_hash_str_find_ptr(&zend_ce_fiber->function_table, ZEND_STRL("suspend"));
    calls.resume = zend_hash_str_find_ptr(&zend_ce_fiber->function_table, ZEND_STRL("resume"));
}

/* zend_objects_store_call_destructors() has unwound every fiber, unless a fatal error came first.
 */
void php_scope_end_suspending(void)
{
    for (php_scope_link *link = NULL; (link = php_scope_list_first(&calls.sleeping));) {
        abandon(PHP_SCOPE_LINKED(link, php_scope_call_hold, in_sleeping));
    }
    const zend_fiber *fiber = NULL;
    ZEND_HASH_FOREACH_PTR (&calls.borrowed_fibers, fiber) {
        zend_weakrefs_hash_del(&calls.borrowed_fibers, (zend_object *)&fiber->std);
    }
    ZEND_HASH_FOREACH_END();
    zend_hash_destroy(&calls.borrowed_fibers);
    php_scope_release_object(&calls.owns_fiber);
}
