/* A destructor runs in the request that made its object, whoever drops or collects that. If that
 * request has ended, or is not known, it runs in a throwaway request. */
#include "garbage.h"

#include "../engine/once.h"
#include "request_state.h"
#include "serve.h"
#include "stand_ins.h"

typedef struct collection {
    scope_t *scope; /* that started it */
    php_scope_maker starter;
    zend_object *thrown; /* by the starter's own destructors */
    int count;
    bool is_enabled;
} collection;

typedef struct destruction {
    void (*destructor)(void *subject);
    void *subject;
    php_scope_maker maker;
    zend_object *thrown;
} destruction;

static int (*next_collect)(void);
static PHP_SCOPE_PER_THREAD bool can_make_requests; /* from the first one until RSHUTDOWN */
static PHP_SCOPE_PER_THREAD collection *collecting;
static PHP_SCOPE_PER_THREAD zend_ulong collection_count;
#define can_make_requests PHP_SCOPE_THREAD_COPY(can_make_requests)
#define collecting PHP_SCOPE_THREAD_COPY(collecting)
#define collection_count PHP_SCOPE_THREAD_COPY(collection_count)

/* A throwaway request's: the maker that it stands for. */
static const php_scope_request_state stand_in = {.size = sizeof(php_scope_maker)};

/* ---- One destructor ---- */

static void destruct(void *argument)
{
    destruction *job = argument;
    job->destructor(job->subject);
    /* Here, as the boundary may throw an exit in its place. */
    if (EG(exception) && instanceof_function(EG(exception)->ce, zend_ce_throwable)) {
        job->thrown = php_scope_take_exception();
    }
}

static void destruct_in(scope_t *scope, destruction *job)
{
    int error_level = EG(error_reporting);
    php_scope_hold(scope);
    php_scope_run(scope, destruct, job);
    php_scope_release(scope);
    EG(error_reporting) = error_level;
}

static void destruct_for_maker(void *argument)
{
    const destruction *job = argument;
    *(php_scope_maker *)php_scope_claim_state(&stand_in) = job->maker;
    job->destructor(job->subject);
}

static void rethrow(void *exception)
{
    zend_throw_exception_internal(exception);
}

/* That request is somewhere else, and cannot catch what is thrown: this logs it. */
static void log_thrown(const destruction *job)
{
    if (job->thrown) {
        php_scope_run_in_throwaway_request(rethrow, job->thrown, 0);
    }
}

static void destruct_in_other_request(scope_t *scope, destruction *job)
{
    destruct_in(scope, job);
    log_thrown(job);
}

/* What it throws is for the code that started the collection, as in PHP. */
static void destruct_for_starter(destruction *job)
{
    zend_ulong number = collection_count;
    destruct_in(collecting->scope, job);
    zend_object *thrown = job->thrown ? job->thrown : php_scope_take_exception();
    if (thrown && collecting && collection_count == number) {
        zend_exception_set_previous(thrown, collecting->thrown);
        collecting->thrown = thrown;
    } else if (thrown) {
        /* It has suspended, and that collection is over. */
        rethrow(thrown);
    }
}

static bool is_same(php_scope_maker left, php_scope_maker right)
{
    return left.is_known == right.is_known && left.request == right.request;
}

static bool is_current(php_scope_maker maker)
{
    const php_scope_maker *stood_for =
        php_scope_claimed_state(php_scope_current_request, &stand_in);
    return is_same(maker, php_scope_current_maker()) || (stood_for && is_same(maker, *stood_for));
}

/* What an instance has kept from an earlier request goes with the instance's statics. That
 * request's garbage does not, as they now hold another user's values: except while it is closed. */
static zend_ulong instance_for(php_scope_maker maker)
{
    php_scope_maker dropper = collecting ? collecting->starter : php_scope_current_maker();
    if (!maker.instance || dropper.instance != maker.instance) {
        return 0;
    }
    return collecting && php_scope_request_of(collecting->scope)->exchange ? 0 : maker.instance;
}

bool php_scope_is_foreign(php_scope_maker maker)
{
    return can_make_requests && UNEXPECTED(!is_current(maker));
}

static void destruct_with_maker(void *argument)
{
    destruction *job = argument;
    const php_scope_request *request = php_scope_request_of_maker(job->maker);
    if (collecting && is_same(collecting->starter, job->maker)) {
        destruct_for_starter(job);
    } else if (request) {
        destruct_in_other_request(request->scope, job);
    } else {
        php_scope_run_in_throwaway_request(destruct_for_maker, job, instance_for(job->maker));
    }
}

static void call_destructor(void *object)
{
    php_scope_call_destructor(object);
}

static bool destruct_elsewhere(zend_object *object, php_scope_maker maker)
{
    if (!php_scope_is_foreign(maker)) {
        return false;
    }
    /* In place of the frame of the destructor's stand-in, which backtraces would show. */
    zend_execute_data *frame = EG(current_execute_data);
    zend_execute_data bare;
    php_scope_enter_bare_frame(&bare);
    bare.prev_execute_data = frame->prev_execute_data;
    destruct_with_maker(&(destruction){call_destructor, object, maker, NULL});
    EG(current_execute_data) = frame;
    return true;
}

/* The interrupted code must not see the exceptions that `body` deals with. */
static void interrupt_with(void (*body)(void *argument), void *argument)
{
    zend_execute_data *frame = EG(current_execute_data);
    zend_execute_data bare;
    const zend_object *pending = EG(exception);
    php_scope_enter_bare_frame(&bare);
    bare.prev_execute_data = frame;
    php_scope_despite_exception(body, argument);
    EG(current_execute_data) = frame;
    if (EG(exception) && !pending && frame && frame->func && ZEND_USER_CODE(frame->func->type)) {
        zend_rethrow_exception(frame);
    }
}

void php_scope_finalize_with_maker(php_scope_maker maker, void (*body)(void *argument),
                                   void *argument)
{
    interrupt_with(destruct_with_maker, &(destruction){body, argument, maker, NULL});
}

/* ---- Scopes, and unfinished generators and fibers, which find their scope by themselves ---- */

static zend_object_dtor_obj_t next_end_scope;
static zend_object_dtor_obj_t next_close_fiber;
static zend_object_dtor_obj_t next_close_generator;
static zend_object_free_obj_t next_free_generator;

typedef struct handler_call {
    void (*handler)(zend_object *object);
    zend_object *object;
} handler_call;

static void call_handler(void *argument)
{
    const handler_call *call = argument;
    call->handler(call->object);
}

static void end_and_log(void *call)
{
    destruction job = {.destructor = call_handler, .subject = call};
    destruct(&job);
    log_thrown(&job);
}

static void end_scope(zend_object *object)
{
    const php_scope_request *request =
        can_make_requests ? php_scope_request_of(php_scope_of(object)) : NULL;
    if (request && request != php_scope_current_request) {
        interrupt_with(end_and_log, &(handler_call){next_end_scope, object});
    } else {
        next_end_scope(object);
    }
}

static void close_in_own_request(void *argument)
{
    handler_call *call = argument;
    destruct_in_other_request(scope_member_scope(php_scope_member_of(call->object)),
                              &(destruction){.destructor = call_handler, .subject = call});
}

static zend_never_inline void close_member(zend_object *object, void (*next)(zend_object *object))
{
    bool can_run = can_make_requests && GC_TYPE(object) == IS_OBJECT;
    const php_scope_request *request = can_run ? php_scope_request_of_member(object) : NULL;
    if (request && request != php_scope_current_request) {
        interrupt_with(close_in_own_request, &(handler_call){next, object});
    } else {
        next(object);
    }
}

static void close_fiber(zend_object *object)
{
    if (((zend_fiber *)object)->context.status == ZEND_FIBER_STATUS_SUSPENDED) {
        close_member(object, next_close_fiber);
    }
}

/* The first runs its `finally` blocks, and either may release its variables. */
#define DEFINE_GENERATOR_HANDLER(name)                                                             \
    static void name(zend_object *object)                                                          \
    {                                                                                              \
        if (((zend_generator *)object)->execute_data) {                                            \
            close_member(object, next_##name);                                                     \
        } else {                                                                                   \
            next_##name(object);                                                                   \
        }                                                                                          \
    }
DEFINE_GENERATOR_HANDLER(close_generator)
DEFINE_GENERATOR_HANDLER(free_generator)

static zend_object_handlers *handlers_of(zend_class_entry *class)
{
    zend_object *sample = class->create_object(class);
    const zend_object_handlers *handlers = sample->handlers;
    OBJ_RELEASE(sample);
    return (zend_object_handlers *)handlers;
}

static void hook_members(void)
{
    zend_object_handlers *fibers = handlers_of(zend_ce_fiber);
    zend_object_handlers *generators = handlers_of(zend_ce_generator);
    zend_object_handlers *scopes = handlers_of(php_scope_ce);
    PHP_SCOPE_CHAIN(scopes->dtor_obj, end_scope, next_end_scope);
    PHP_SCOPE_CHAIN(fibers->dtor_obj, close_fiber, next_close_fiber);
    PHP_SCOPE_CHAIN(generators->dtor_obj, close_generator, next_close_generator);
    PHP_SCOPE_CHAIN(generators->free_obj, free_generator, next_free_generator);
}

/* ---- A collection, in which generators and user streams run code too ---- */

static void run_collector(void *argument)
{
    collection *job = argument;
    collecting = job;
    collection_count++;
    bool was_enabled = gc_enable(job->is_enabled);
    job->count = next_collect();
    gc_enable(was_enabled);
    collecting = NULL;
}

static void collect_apart(void *argument)
{
    collection *job = argument;
    /* The buffer of roots is full, so making the request or ending it would start another. */
    job->is_enabled = gc_enable(false);
    php_scope_run_in_throwaway_request(run_collector, job, 0);
    gc_enable(job->is_enabled);
    collecting = NULL;
    if (job->thrown) {
        rethrow(job->thrown);
    }
}

static int collect(void)
{
    if (!can_make_requests || php_scope_interrupted) {
        return next_collect();
    }
    collection job = {.scope = php_scope_current(), .starter = php_scope_current_maker()};
    php_scope_interrupted = job.scope;
    interrupt_with(collect_apart, &job);
    php_scope_interrupted = NULL;
    return job.count;
}

/* ---- Life ---- */

static bool hook_collector(void)
{
    next_collect = gc_collect_cycles;
    gc_collect_cycles = collect;
    php_scope_destruct_elsewhere = destruct_elsewhere;
    return true;
}

static void add_state(void)
{
    php_scope_add_request_state(&stand_in);
    can_make_requests = true;
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        hook_members();
    }
}

/* A fatal error in a destructor leaves its collection unfinished. */
static void forget_collection(void)
{
    php_scope_interrupted = NULL;
    collecting = NULL;
    can_make_requests = false;
}

static void unhook_collector(void)
{
    gc_collect_cycles = next_collect;
}

const php_scope_feature php_scope_garbage_feature = {
    .startup = hook_collector,
    .first_use = add_state,
    .deactivate = forget_collection,
    .shutdown = unhook_collector,
};
