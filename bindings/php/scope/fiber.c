/* Fibers, and other extensions' fiber contexts, as members. */
#include "fiber.h"

#include "boundary.h"

#include "zend_extensions.h"
#include "zend_observer.h"

bool php_scope_fibers_join_at_construction = true;
bool php_scope_observes_contexts = true;
PHP_SCOPE_PER_THREAD uint32_t php_scope_collector_handle_template;

static PHP_SCOPE_PER_THREAD zend_fiber_coroutine fiber_body;
#define fiber_body PHP_SCOPE_THREAD_COPY(fiber_body)
static int member_index; /* in zend_fiber_context.reserved */
static zend_object_handlers engine_handlers;
static zend_object_handlers handlers;

static zend_object *create_fiber(zend_class_entry *ce)
{
    php_scope_fiber *own = emalloc(sizeof(*own));
    zend_fiber *fiber = &own->fiber;
    php_scope_clear(own, offsetof(php_scope_fiber, member));
    php_scope_clear(fiber, sizeof(*fiber));
    php_scope_object_init(&fiber->std, ce, &handlers);
    fiber->context.reserved[member_index] = &own->member;
    if (php_scope_fibers_join_at_construction) {
        php_scope_join(&own->member, php_scope_current());
    } else {
        php_scope_clear(&own->member, sizeof(own->member));
    }
    return &fiber->std;
}

static void free_fiber(zend_object *object)
{
    engine_handlers.free_obj(object);
    php_scope_leave(php_scope_member_of(object));
}

/* zend_fiber_object_gc() reports the frames of generators running in it, and so their scopes must
 * be the fiber's too: it often misses what refers to that generator, such as the iterator of a
 * `foreach`. */
static void report_running_generators(const zend_fiber *fiber, zend_get_gc_buffer *buffer)
{
    for (zend_execute_data *frame = fiber->execute_data; frame; frame = frame->prev_execute_data) {
        const zend_generator *generator = php_scope_generator_of_frame(frame);
        if (generator && (generator->flags & ZEND_GENERATOR_CURRENTLY_RUNNING)) {
            php_scope_member_report(php_scope_member_of(&generator->std), buffer);
        }
    }
}

static HashTable *get_fiber_gc(zend_object *object, zval **table, int *count)
{
    const zend_fiber *fiber = (zend_fiber *)object;
    bool is_suspended = fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED && !fiber->caller;
    php_scope_call *calls = is_suspended ? php_scope_fiber_of(fiber)->calls : NULL;
    zend_execute_data *frames = is_suspended ? fiber->execute_data : NULL;
    php_scope_set_shared_symbols_hidden(frames, true);
    HashTable *symbols =
        php_scope_get_gc_around_calls(engine_handlers.get_gc, object, calls, table, count);
    php_scope_set_shared_symbols_hidden(frames, false);

    zend_get_gc_buffer *buffer = php_scope_continue_gc(*table, *count);
    php_scope_member_report(php_scope_member_of(object), buffer);
    php_scope_report_calls(calls, buffer);
    if (is_suspended) {
        report_running_generators(fiber, buffer);
    }
    zend_get_gc_buffer_use(buffer, table, count);
    return symbols;
}

/* Where a watched context keeps its own body: a Fiber's is always zend_fiber_execute(). */
static zend_fiber_coroutine *body_of(zend_fiber_context *context)
{
    return context->kind == zend_ce_fiber
               ? &fiber_body
               : &((php_scope_foreign_member *)context->reserved[member_index])->body;
}

static void run_to_boundary(zend_fiber_transfer *transfer)
{
    (*body_of(EG(current_fiber_context)))(transfer);
    php_scope_boundary->context_ended(transfer);
}

static zend_always_inline void start_fiber(zend_fiber *fiber)
{
    if (UNEXPECTED(!php_scope_fibers_join_at_construction)) {
        php_scope_join(php_scope_member_of(&fiber->std), php_scope_current());
    }
    if (PHP_SCOPE_HAS_COLLECTOR_FIBER && UNEXPECTED(php_scope_is_collector(fiber))) {
        php_scope_collector_handle = fiber->std.handle;
    }
}

static zend_never_inline void watch_context(zend_fiber_context *context)
{
    if (php_scope_boundary && php_scope_boundary->watches_context(context)) {
        *body_of(context) = context->function;
        context->function = run_to_boundary;
    }
}

static zend_never_inline void start_foreign_context(zend_fiber_context *context)
{
    context->reserved[member_index] = php_scope_member_new(php_scope_current());
    watch_context(context);
}

void php_scope_on_context_init(zend_fiber_context *context)
{
    if (UNEXPECTED(context->kind != zend_ce_fiber)) {
        start_foreign_context(context);
        return;
    }
    start_fiber(zend_fiber_from_context(context));
    if (UNEXPECTED(php_scope_boundary)) {
        watch_context(context);
    }
}

static zend_always_inline void transfer_to(scope_runtime_t *runtime,
                                           const zend_fiber_context *context)
{
    if (UNEXPECTED(scope_transfer(runtime, context->reserved[member_index]) != SCOPE_OK)) {
        /* Going on would run it with another operation's state. */
        zend_error_noreturn(E_CORE_ERROR, "scope: switched to a fiber whose scope is gone");
    }
}

static zend_always_inline void leave_for(zend_fiber_context *from, zend_fiber_context *to)
{
    scope_runtime_t *runtime = &php_scope_runtime;
    if (UNEXPECTED(php_scope_switch_hooks.leaving)) {
        php_scope_switch_hooks.leaving(from, to);
    }
    transfer_to(runtime, to);
}

void php_scope_transfer_context(zend_fiber_context *from, zend_fiber_context *to)
{
    leave_for(from, to);
}

static zend_never_inline void switch_with_hooks(zend_fiber_context *from, zend_fiber_context *to)
{
    const php_scope_switch_hook_list *hooks = &php_scope_switch_hooks;
    leave_for(from, to);
    if (UNEXPECTED(hooks->arriving)) {
        hooks->arriving(from, to);
    }
    if (UNEXPECTED(php_scope_boundary_is_armed)) {
        php_scope_boundary->switched(from, to);
    }
    php_scope_tell_observers(hooks, from, to);
}

void php_scope_on_context_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    if (php_scope_switch_hooks.has_any) {
        switch_with_hooks(from, to);
    } else {
        transfer_to(&php_scope_runtime, to);
    }
}

void php_scope_on_context_destroy(zend_fiber_context *context)
{
    if (context->kind != zend_ce_fiber) {
        php_scope_member_free(context->reserved[member_index]);
    } else if (!php_scope_fibers_join_at_construction) {
        php_scope_leave(context->reserved[member_index]);
    }
}

void **php_scope_member_of_context(zend_fiber_context *context)
{
    return &context->reserved[member_index];
}

scope_t *php_scope_suspended_scope(const zend_fiber_context *context)
{
    return scope_member_parked_scope(context->reserved[member_index]);
}

bool php_scope_is_switching_fibers(void)
{
    return scope_running_member(&php_scope_runtime) !=
           EG(current_fiber_context)->reserved[member_index];
}

static bool learn_handlers(zend_object *sample)
{
    engine_handlers = *sample->handlers;
    return php_scope_has_size(sample, sizeof(zend_fiber));
}

static const char *probe_fibers(void)
{
    return php_scope_inspect_instance(zend_ce_fiber, learn_handlers) ? NULL : "zend_fiber";
}

static bool start_fibers(void)
{
    member_index = zend_get_resource_handle("scope");
    if (member_index < 0) {
        zend_error(E_CORE_WARNING, "scope: other extensions took every reserved engine slot");
        return false;
    }
    handlers = engine_handlers;
    handlers.offset = offsetof(php_scope_fiber, fiber);
    handlers.free_obj = free_fiber;
    handlers.get_gc = get_fiber_gc;
    zend_ce_fiber->create_object = create_fiber;
    if (php_scope_observes_contexts) {
        zend_observer_fiber_init_register(php_scope_on_context_init);
        zend_observer_fiber_switch_register(php_scope_on_context_switch);
        zend_observer_fiber_destroy_register(php_scope_on_context_destroy);
    }
    return true;
}

static void adopt_main_context(void)
{
    php_scope_switch_hooks = (php_scope_switch_hook_list){0};
    EG(main_fiber_context)->reserved[member_index] = scope_main(&php_scope_runtime);
}

const php_scope_feature php_scope_fibers_feature = {
    .probe = probe_fibers,
    .startup = start_fibers,
    .activate = adopt_main_context,
};
