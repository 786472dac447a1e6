/* The collector starts by itself in whichever request fills its buffer, and then destructs the
 * garbage of all. What those destructors print, set or throw must not become that request's. */
#include "serve.h"

static int (*next_collect)(void);

static bool was_asked_for(const zend_execute_data *frame)
{
    return frame && frame->func && frame->func->type == ZEND_INTERNAL_FUNCTION &&
           frame->func->common.function_name &&
           zend_string_equals_literal(frame->func->common.function_name, "gc_collect_cycles");
}

static void count_collected(void *count)
{
    *(int *)count = next_collect();
}

static void collect_apart(void *count)
{
    php_scope_run_in_throwaway_request(count_collected, count);
}

static int collect(void)
{
    zend_execute_data *frame = EG(current_execute_data);
    if (!php_scope_current_request || php_scope_interrupted || was_asked_for(frame)) {
        return next_collect();
    }
    /* The interrupted code must not see the exceptions that are dealt with here. */
    zend_execute_data bare;
    const zend_object *pending = EG(exception);
    php_scope_enter_bare_frame(&bare);
    bare.prev_execute_data = frame;
    php_scope_interrupted = php_scope_current();
    int count = 0;
    php_scope_despite_exception(collect_apart, &count);
    php_scope_interrupted = NULL;
    EG(current_execute_data) = frame;
    if (EG(exception) && !pending && frame && frame->func && ZEND_USER_CODE(frame->func->type)) {
        zend_rethrow_exception(frame);
    }
    return count;
}

static bool hook_collector(void)
{
    next_collect = gc_collect_cycles;
    gc_collect_cycles = collect;
    return true;
}

/* A fatal error in a destructor leaves its collection unfinished. */
static void forget_collection(void)
{
    php_scope_interrupted = NULL;
}

static void unhook_collector(void)
{
    gc_collect_cycles = next_collect;
}

const php_scope_feature php_scope_garbage_feature = {
    .startup = hook_collector,
    .post_deactivate = forget_collection,
    .shutdown = unhook_collector,
};
