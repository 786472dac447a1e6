#include "suspension.h"

#include "../../scope/cancel.h"
#include "../client/safe_points.h"

#include "ext/standard/file.h"
#include "zend_weakrefs.h"

#include <pthread.h>

/* In zend_fiber.flags, beside those of scope/cancel.c. */
enum { IS_OWNED_BY_LOOP = 1 << 5, IS_OWNED_BY_STARTER = 1 << 4, HAS_NO_OWNER = 1 << 3 };

static PHP_SCOPE_PER_THREAD struct {
    zend_object *watch; /* NULL while there is no loop */
    zend_object *owns_fiber;
    php_stream *stream;
    const zend_function *suspend;
    const zend_function *resume;
    HashTable borrowed_fibers; /* weakly: those that are their starters' */
    php_scope_link sleeping;
    size_t sleeping_count;
    bool is_watching;
    bool shares_poller; /* with the parent process */
    bool is_parents;    /* the calls that sleep, or the running request, were forked with it */
} loop;
#define loop PHP_SCOPE_THREAD_COPY(loop)

static void call_closure(zend_object *closure, bool argument, zval *result)
{
    zend_fcall_info_cache target;
    zval value;
    ZVAL_BOOL(&value, argument);
    closure->handlers->get_closure(closure, &target.called_scope, &target.function_handler,
                                   &target.object, false);
    zend_call_known_function(target.function_handler, target.object, target.called_scope, result, 1,
                             &value, NULL);
}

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

static void tell_loop(void *argument)
{
    (void)argument;
    call_closure(loop.watch, loop.is_watching, NULL);
}

static void set_watching(bool is_watching)
{
    if (loop.is_watching != is_watching) {
        loop.is_watching = is_watching;
        php_scope_run(php_scope_root(), tell_loop, NULL);
        loop.is_watching = loop.is_watching && !EG(exception);
    }
}

/* ---- Whether to suspend ---- */

static bool is_guarded(const zend_execute_data *frame)
{
    (void)frame;
    return true;
}

/* After `(new Fiber($body))->start()` there is nobody who could drop it, and it is meant to run. */
void php_scope_note_serving_fiber(void)
{
    zend_fiber *fiber = EG(active_fiber);
    if (fiber && GC_REFCOUNT(&fiber->std) == 1) {
        fiber->flags |= HAS_NO_OWNER;
    }
}

static zend_never_inline void ask_whose(zend_fiber *fiber, bool has_called_serve)
{
    zval answer;
    ZVAL_NULL(&answer);
    if (loop.owns_fiber) {
        call_closure(loop.owns_fiber, has_called_serve, &answer);
    }
    bool is_default = Z_TYPE(answer) == IS_NULL && has_called_serve;
    if (Z_TYPE(answer) == IS_TRUE || (is_default && (fiber->flags & HAS_NO_OWNER))) {
        fiber->flags |= IS_OWNED_BY_LOOP;
    } else if (is_default) {
        fiber->flags |= IS_OWNED_BY_STARTER;
        ZVAL_PTR(&answer, fiber);
        zend_weakrefs_hash_add(&loop.borrowed_fibers, &fiber->std, &answer);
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

static bool has_own_poller(void)
{
    if (UNEXPECTED(loop.shares_poller) && !loop.is_parents) {
        loop.shares_poller = !php_scope_renew_poller();
    }
    return !loop.shares_poller;
}

bool php_scope_may_suspend(const php_scope_call_guard *guard)
{
    const php_scope_request *request = php_scope_current_request;
    const php_scope_instance *instance = php_scope_current_instance;
    zend_fiber *fiber = EG(active_fiber);
    return request && instance && instance->request == request && loop.watch &&
           !guard->must_block && fiber && &fiber->context == EG(current_fiber_context) &&
           !php_scope_is_collector(fiber) && !php_scope_is_collecting_openly() &&
           php_scope_may_suspend_unasked(request, is_guarded) && has_own_poller() &&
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

/* A loop keeps its fibers through what will resume them, which is us. Any other can be dropped, and
 * zend_fiber_object_destroy() then resumes it with an exception. */
static void fall_asleep(php_scope_call_hold *hold)
{
    hold->fiber = EG(active_fiber);
    hold->scope = php_scope_current();
    if (hold->fiber->flags & IS_OWNED_BY_LOOP) {
        GC_ADDREF(&hold->fiber->std);
    }
    php_scope_list_append(&loop.sleeping, &hold->in_sleeping);
    php_scope_list_append(&php_scope_current_request->waiting_calls, &hold->in_request);
    loop.sleeping_count++;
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
    loop.sleeping_count--;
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
    PHP_SCOPE_EACH_LINK(link, &loop.sleeping)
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

bool php_scope_suspend(php_scope_call_guard *guard, const struct pollfd *fds, nfds_t count,
                       php_scope_time deadline)
{
    php_scope_call_hold *hold = php_scope_hold_of(guard);
    php_scope_claim_for(php_scope_current_guard);
    globals_of_call globals = set_globals_aside();
    bool can_sleep =
        php_scope_begin_sleep(&hold->sleeper, fds, count, sooner_if_cancelled(deadline));
    if (can_sleep) {
        hold->fds = fds;
        hold->fd_count = guard->rule->only_watches && !guard->rule->has_driver ? 0 : count;
        fall_asleep(hold);
        mark_waiting(true);
        set_watching(true);
        if (EXPECTED(!EG(exception))) {
            call_fiber_method(loop.suspend, NULL);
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

size_t php_scope_sleeping_count(void)
{
    return loop.sleeping_count;
}

/* ---- Resuming ---- */

static void resume(php_scope_call_hold *hold)
{
    zend_object *fiber = &hold->fiber->std;
    if (!(hold->fiber->flags & IS_OWNED_BY_LOOP)) {
        GC_ADDREF(fiber);
    }
    hold->fiber = NULL;
    call_fiber_method(loop.resume, fiber);
    OBJ_RELEASE(fiber);
}

void php_scope_resume_ready(void)
{
    if (!loop.watch) {
        return;
    }
    if (!has_own_poller()) {
        set_watching(false);
        return;
    }
    /* Those that become ready meanwhile wait for the loop's next turn. */
    php_scope_sleeper *next = NULL;
    for (size_t left = php_scope_collect_ready();
         left && !EG(exception) && !loop.shares_poller && (next = php_scope_take_ready()); left--) {
        resume(PHP_SCOPE_LINKED(next, php_scope_call_hold, sleeper));
    }
    if (php_scope_has_ready() || EG(exception)) {
        php_scope_signal_poller();
    } else if (!loop.sleeping_count) {
        set_watching(false);
    }
}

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

/* ---- The loop's life ---- */

php_stream *php_scope_attach_loop(zend_object *watch, zend_object *owns_fiber)
{
    int poller = php_scope_open_poller();
    if (poller < 0) {
        zend_throw_error(NULL, "Cannot enable waits: %s", strerror(errno));
        return NULL;
    }
    loop.stream = php_stream_fopen_from_fd(poller, "r", NULL);
    loop.stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
    zend_hash_init(&loop.borrowed_fibers, 0, NULL, forget_fiber, false);
    zend_hash_real_init_mixed(&loop.borrowed_fibers);
    loop.watch = watch;
    loop.owns_fiber = owns_fiber;
    GC_ADDREF(watch);
    if (owns_fiber) {
        GC_ADDREF(owns_fiber);
    }
    loop.suspend = zend_hash_str_find_ptr(&zend_ce_fiber->function_table, ZEND_STRL("suspend"));
    loop.resume = zend_hash_str_find_ptr(&zend_ce_fiber->function_table, ZEND_STRL("resume"));
    return loop.stream;
}

bool php_scope_has_loop(void)
{
    return loop.watch;
}

static void note_fork(void)
{
    php_scope_forks++;
    if (loop.watch) {
        php_scope_leave_parents_poller();
        loop.shares_poller = true;
        loop.is_parents |= loop.sleeping_count || php_scope_current_request;
    }
}

static void register_fork_handler(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

void php_scope_watch_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
}

/* zend_objects_store_call_destructors() has unwound every fiber, unless a fatal error came first.
 */
void php_scope_detach_loop(void)
{
    if (!loop.watch) {
        return;
    }
    for (php_scope_link *link = NULL; (link = php_scope_list_first(&loop.sleeping));) {
        abandon(PHP_SCOPE_LINKED(link, php_scope_call_hold, in_sleeping));
    }
    const zend_fiber *fiber = NULL;
    ZEND_HASH_FOREACH_PTR (&loop.borrowed_fibers, fiber) {
        zend_weakrefs_hash_del(&loop.borrowed_fibers, (zend_object *)&fiber->std);
    }
    ZEND_HASH_FOREACH_END();
    zend_hash_destroy(&loop.borrowed_fibers);
    php_scope_close_poller();
    zend_object *watch = loop.watch;
    zend_object *owns_fiber = loop.owns_fiber;
    zend_list_delete(loop.stream->res);
    memset(&loop, 0, sizeof(loop));
    php_scope_release_object(&watch);
    php_scope_release_object(&owns_fiber);
}
