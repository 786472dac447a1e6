#include "guard.h"

#include "../engine/bailout.h"
#include "../engine/memory.h"
#include "backtrace.h"
#include "callbacks.h"
#include "memory_limit.h"
#include "notices.h"
#include "stop.h"

enum { FATAL_STATUS = 255 };

/* The jump that is under way. Not every jump is announced: an extension may just call it. */
static PHP_SCOPE_PER_THREAD struct {
    bool is_servers;
    bool is_out_of_memory;
    php_scope_request *request;
    scope_t *scope; /* held, for the request's sake */
    int type;
    uint32_t line;
    zend_string *file;
    zend_string *message;
} jump;
#define jump PHP_SCOPE_THREAD_COPY(jump)

static PHP_SCOPE_PER_THREAD HashTable *own_shutdown_functions;
#define own_shutdown_functions PHP_SCOPE_THREAD_COPY(own_shutdown_functions)

/* ---- If nothing catches it ---- */

/* The jump may end in a request's scope, where php_call_shutdown_functions() must still find the
 * server's. Until it is caught, or the first of those has recovered, switches leave them be. */
static void pin_server_shutdown_functions(void)
{
    if (php_scope_shutdown_functions != &BG(user_shutdown_function_names)) {
        return;
    }
    own_shutdown_functions = BG(user_shutdown_function_names);
    php_scope_shutdown_functions = &own_shutdown_functions;
    if (php_scope_current_request) {
        BG(user_shutdown_function_names) = php_scope_server()->parked.user_shutdown_function_names;
    }
}

void php_scope_announce_jump(int type, zend_string *file, uint32_t line, zend_string *message)
{
    jump.is_out_of_memory = zend_alloc_in_memory_limit_error_reporting();
    php_scope_note_frames(!jump.is_out_of_memory);
    php_scope_abandon_callbacks();
    pin_server_shutdown_functions();
    jump.is_servers |= !php_scope_current_request;
    if (php_scope_current_request && !jump.request) {
        jump.request = php_scope_current_request;
        jump.scope = php_scope_current();
        php_scope_hold(jump.scope);
        jump.type = type & E_ALL;
        jump.line = line;
        jump.file = zend_string_copy(file);
        jump.message = zend_string_copy(message);
    }
}

void php_scope_note_process_end(void)
{
    php_scope_shutdown_functions = &BG(user_shutdown_function_names);
    if (jump.message) {
        /* What php_error_cb() would have done for the process. */
        zend_objects_store_mark_destructed(&EG(objects_store));
        php_scope_reset_compiler();
        EG(exit_status) = FATAL_STATUS;
        php_scope_release_string(&PG(last_error_file));
        php_scope_release_string(&PG(last_error_message));
        PG(last_error_type) = jump.type;
        PG(last_error_lineno) = (int)jump.line;
        PG(last_error_file) = jump.file;
        PG(last_error_message) = jump.message;
        jump.file = jump.message = NULL;
    }
}

php_scope_request *php_scope_failed_request(void)
{
    return jump.request;
}

/* ---- Catching it ---- */

/* Returns the scope that was held. */
static scope_t *forget_jump(void)
{
    if (php_scope_shutdown_functions == &own_shutdown_functions) {
        BG(user_shutdown_function_names) = own_shutdown_functions;
        php_scope_shutdown_functions = &BG(user_shutdown_function_names);
    }
    scope_t *held = jump.scope;
    php_scope_release_string(&jump.file);
    php_scope_release_string(&jump.message);
    memset(&jump, 0, sizeof(jump));
    php_scope_expect_leaks();
    return held;
}

/* The jump may have left php_output_handler_op() or php_output_flush() half way. */
static void mend_output(void)
{
    if (OG(running)) {
        OG(running)->flags |= PHP_OUTPUT_HANDLER_DISABLED;
        OG(running)->buffer.used = 0;
        OG(running) = NULL;
    }
    php_output_handler **top = zend_stack_top(&OG(handlers));
    OG(active) = top ? *top : NULL;
}

static void release_values(void *values)
{
    zend_array_destroy(values);
}

static void turn_into_exit(const php_scope_engine_mark *mark, bool is_damaged)
{
    php_scope_request *request = php_scope_current_request;
    php_scope_request *origin = jump.request;
    if (jump.is_out_of_memory) {
        php_scope_give_up_memory();
    } else if (is_damaged) {
        php_scope_retire("a fatal error left the engine in an unknown state");
    }
    scope_t *held = forget_jump();
    zend_array *values = php_scope_undo_bailout(mark);
    php_scope_allow_calls_again();
    PG(during_request_startup) = false;
    request->is_in_fatal_error = false;
    mend_output();
    if (origin && origin != request) {
        php_scope_set_error_status();
        php_scope_stop_handler(origin, PHP_SCOPE_STOPPED_BY_FATAL_ERROR);
    }
    if (is_damaged) {
        php_scope_stop_handler(request, PHP_SCOPE_STOPPED_BY_FATAL_ERROR);
    }
    php_scope_throw_exit();

    /* They may hold a lock or a transaction that the other requests wait for. */
    zend_fiber_switch_block();
    if (zend_hash_num_elements(values)) {
        php_scope_guard(release_values, values);
    } else {
        release_values(values);
    }
    php_scope_release(held);
    zend_fiber_switch_unblock();
    php_scope_force_exit();
}

/* A fiber is resumed while switches are blocked only to be dropped, by zend_objects_store_del(),
 * which will remove its own block again. */
static PHP_SCOPE_PER_THREAD struct {
    const zend_fiber *fiber;
    uint32_t blocks;
} last_drop;
#define last_drop PHP_SCOPE_THREAD_COPY(last_drop)

void php_scope_note_dropped_fiber(void)
{
    last_drop.fiber = EG(active_fiber);
    last_drop.blocks = php_scope_count_switch_blocks();
}

static bool is_being_dropped(const zend_fiber *fiber)
{
    return fiber && (fiber->flags & ZEND_FIBER_FLAG_DESTROYED);
}

static uint32_t blocks_at_drop(const zend_fiber *fiber)
{
    return fiber == last_drop.fiber ? last_drop.blocks : php_scope_count_switch_blocks();
}

static php_scope_call **calls_of_running_fiber(void)
{
    const zend_fiber *fiber = php_scope_fiber_of_context(EG(current_fiber_context));
    return fiber ? &php_scope_fiber_of(fiber)->calls : NULL;
}

static bool guard(void (*body)(void *argument), void *argument, bool expects_jump)
{
    if (!php_scope_current_request || php_scope_is_compiling() || CG(unclean_shutdown)) {
        body(argument);
        return false;
    }
    php_scope_engine_mark mark;
    php_scope_mark_engine(&mark);
    scope_mark_t place = scope_mark(&php_scope_runtime);
    php_scope_call **calls = calls_of_running_fiber();
    php_scope_call *innermost_call = calls ? *calls : NULL;
    php_scope_entry entry;
    php_scope_note_entry(&entry);
    bool was_being_dropped = is_being_dropped(mark.fiber);
    volatile bool has_returned = false;
    zend_try
    {
        body(argument);
        has_returned = true;
    }
    zend_end_try();
    php_scope_forget_entry(&entry);
    if (EXPECTED(has_returned)) {
        return false;
    }
    if (jump.is_servers || scope_unwind(&php_scope_runtime, place) != SCOPE_OK) {
        zend_bailout();
    }
    if (calls) {
        *calls = innermost_call;
    }
    if (!was_being_dropped && is_being_dropped(mark.fiber)) {
        mark.switch_blocks = blocks_at_drop(mark.fiber);
    }
    turn_into_exit(&mark, !expects_jump || php_scope_has_lost_frames(&mark));
    return true;
}

void php_scope_guard(void (*body)(void *argument), void *argument)
{
    guard(body, argument, false);
}

typedef struct function_call {
    zif_handler function;
    zend_execute_data *frame;
    zval *result;
} function_call;

static void call_function(void *argument)
{
    const function_call *call = argument;
    call->function(call->frame, call->result);
}

bool php_scope_guard_final_call(zif_handler function, INTERNAL_FUNCTION_PARAMETERS)
{
    return guard(call_function, &(function_call){function, INTERNAL_FUNCTION_PARAM_PASSTHRU}, true);
}

bool php_scope_guard_catching_call(zif_handler function, INTERNAL_FUNCTION_PARAMETERS)
{
    php_scope_engine_mark mark;
    php_scope_mark_engine(&mark);
    bool was_unclean = CG(unclean_shutdown);
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (EXPECTED(was_unclean || !CG(unclean_shutdown))) {
        return false;
    }
    if (php_scope_has_lost_frames(&mark) || jump.is_out_of_memory) {
        php_scope_retire("a fatal error left the engine in an unknown state");
        /* It has freed the pages of the stack that those frames were on. */
        php_scope_forget_frames();
        zend_object *thrown = php_scope_take_exception();
        zend_array_destroy(php_scope_undo_bailout(&mark));
        EG(exception) = thrown;
    }
    php_scope_forget_frames();
    php_scope_undo_bailout_flags();
    php_scope_release(forget_jump());
    return true;
}

void php_scope_guard_context(zend_fiber_transfer *transfer)
{
    zend_fiber *fiber = php_scope_fiber_of_context(EG(current_fiber_context));
    /* Another kind of context may have freed its stack already, and a new fiber may have got none.
     */
    if (!fiber || !EG(vm_stack) || !php_scope_current_request || jump.is_servers) {
        return;
    }
    php_scope_engine_mark start = {
        .frame = fiber->stack_bottom,
        .stack = php_scope_first_page(),
        .stack_top = (zval *)fiber->stack_bottom + ZEND_CALL_FRAME_SLOT,
        .fiber = fiber,
        .switch_blocks = is_being_dropped(fiber) ? blocks_at_drop(fiber) : 0,
        .error_reporting = E_ALL,
    };
    php_scope_fiber_of(fiber)->calls = NULL;
    turn_into_exit(&start, true);

    /* As zend_fiber_execute() leaves a fiber that has exited. */
    fiber->vm_stack = EG(vm_stack);
    fiber->flags = (fiber->flags & ~ZEND_FIBER_FLAG_BAILOUT) | ZEND_FIBER_FLAG_THREW;
    ZVAL_UNDEF(&fiber->result);
    transfer->flags = ZEND_FIBER_TRANSFER_FLAG_ERROR;
    ZVAL_OBJ(&transfer->value, php_scope_take_exception());
}

static void forget_jumps(void)
{
    php_scope_finish_with_bailouts();
    memset(&jump, 0, sizeof(jump));
}

const php_scope_feature php_scope_guard_feature = {
    .first_use = php_scope_prepare_for_bailouts,
    .deactivate = php_scope_finish_with_bailouts,
    .post_deactivate = forget_jumps,
};
