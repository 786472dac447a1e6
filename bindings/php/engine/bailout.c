#include "bailout.h"

#include "objects.h"

#include "zend_closures.h"
#include "zend_exceptions.h"
#include "zend_observer.h"

typedef struct noted_frame {
    zend_execute_data *frame; /* gone by the catch if it was on a C stack, or another fiber's */
    zend_generator *generator;
    bool has_variables;
} noted_frame;

static PHP_SCOPE_PER_THREAD struct {
    noted_frame *frames; /* innermost first */
    size_t count;
    zend_fiber_context *context;
    bool has_sound_values;
} noted;
#define noted PHP_SCOPE_THREAD_COPY(noted)

static PHP_SCOPE_PER_THREAD size_t open_files_at_rest;
static PHP_SCOPE_PER_THREAD bool has_leaked;
#define open_files_at_rest PHP_SCOPE_THREAD_COPY(open_files_at_rest)
#define has_leaked PHP_SCOPE_THREAD_COPY(has_leaked)

void php_scope_prepare_for_bailouts(void)
{
    open_files_at_rest = CG(open_files).count;
}

/* zend_fiber_switch_blocked() tells only whether the count is zero. */
static uint32_t remove_switch_blocks(void)
{
    uint32_t count = 0;
    for (; zend_fiber_switch_blocked(); count++) {
        zend_fiber_switch_unblock();
    }
    return count;
}

static void add_switch_blocks(uint32_t count)
{
    while (count--) {
        zend_fiber_switch_block();
    }
}

zend_never_inline uint32_t php_scope_count_switch_blocks(void)
{
    uint32_t count = remove_switch_blocks();
    add_switch_blocks(count);
    return count;
}

void php_scope_mark_engine(php_scope_engine_mark *mark)
{
    uint32_t switch_blocks = zend_fiber_switch_blocked() ? php_scope_count_switch_blocks() : 0;
    *mark = (php_scope_engine_mark){
        .frame = EG(current_execute_data),
        .stack = EG(vm_stack),
        .stack_top = EG(vm_stack_top),
        .fiber = EG(active_fiber),
        .fake_scope = EG(fake_scope),
        .jit_trace = EG(jit_trace_num),
        .switch_blocks = switch_blocks,
        .error_reporting = EG(error_reporting),
    };
}

void php_scope_forget_frames(void)
{
    pefree(noted.frames, true);
    memset(&noted, 0, sizeof(noted));
}

void php_scope_expect_leaks(void)
{
    has_leaked = true;
}

void php_scope_finish_with_bailouts(void)
{
    /* A debug build then expects leaks, in shutdown_executor() and php_request_shutdown(). */
    CG(unclean_shutdown) |= has_leaked;
    has_leaked = false;
    php_scope_forget_frames();
}

void php_scope_note_frames(bool has_sound_values)
{
    php_scope_forget_frames();
    zend_execute_data *innermost = EG(current_execute_data);
    size_t depth = 1;
    for (const zend_execute_data *frame = innermost; frame; frame = frame->prev_execute_data) {
        depth++;
    }
    noted.frames = safe_pemalloc(depth, sizeof(*noted.frames), 0, true);
    noted.context = EG(current_fiber_context);
    noted.has_sound_values = has_sound_values;
    for (zend_execute_data *frame = innermost; frame; frame = frame->prev_execute_data) {
        bool is_script = frame->func && ZEND_USER_CODE(frame->func->type);
        zend_generator *generator = is_script ? php_scope_generator_of_frame(frame) : NULL;
        noted.frames[noted.count++] = (noted_frame){frame, generator, is_script};
    }
}

bool php_scope_has_lost_frames(const php_scope_engine_mark *mark)
{
    return EG(vm_stack_top) != mark->stack_top ||
           (noted.count && noted.frames[0].frame != mark->frame);
}

/* What is leaked must not be destructed at the end of the process, in the server's state. */
static void leak_variables(zend_execute_data *frame)
{
    for (int i = 0; !(ZEND_CALL_INFO(frame) & ZEND_CALL_HAS_SYMBOL_TABLE) &&
                    i < frame->func->op_array.last_var;
         i++) {
        const zval *variable = ZEND_CALL_VAR_NUM(frame, i);
        if (Z_TYPE_P(variable) == IS_OBJECT && Z_REFCOUNT_P(variable) == 1) {
            GC_ADD_FLAGS(Z_OBJ_P(variable), IS_OBJ_DESTRUCTOR_CALLED);
        }
    }
}

/* Its unfinished calls are on the lost stack. zend_generator_close() leaves such a frame too. */
static void abandon_generator(zend_generator *generator)
{
    generator->flags &= ~(ZEND_GENERATOR_CURRENTLY_RUNNING | ZEND_GENERATOR_IN_FIBER);
    leak_variables(generator->execute_data);
    generator->execute_data = NULL;
}

static void take_value(zend_array *values, zval *value)
{
    if (Z_REFCOUNTED_P(value)) {
        zend_hash_next_index_insert_new(values, value);
    }
}

/* As zend_leave_helper() frees them. `shared` is the table that an included file has just left. */
static zend_array *take_variables(zend_array *values, zend_execute_data *frame, zend_array *shared)
{
    uint32_t info = ZEND_CALL_INFO(frame);
    zval held;
    if (info & ZEND_CALL_HAS_SYMBOL_TABLE) {
        if (frame->symbol_table == shared) {
            zend_attach_symbol_table(frame);
        }
        zend_detach_symbol_table(frame);
        if (info & ZEND_CALL_CODE) {
            return frame->symbol_table;
        }
        ZVAL_ARR(&held, frame->symbol_table);
        take_value(values, &held);
    }
    for (int i = 0; i < frame->func->op_array.last_var; i++) {
        take_value(values, ZEND_CALL_VAR_NUM(frame, i));
    }
    if (info & (ZEND_CALL_RELEASE_THIS | ZEND_CALL_CLOSURE)) {
        ZVAL_OBJ(&held, info & ZEND_CALL_RELEASE_THIS ? Z_OBJ(frame->This)
                                                      : ZEND_CLOSURE_OBJECT(frame->func));
        take_value(values, &held);
    }
    return NULL;
}

static zend_array *take_lost_values(zend_execute_data *survivor)
{
    zend_array *values = zend_new_array(0);
    zend_array *shared = NULL;
    for (size_t i = 0; i < noted.count && noted.frames[i].frame != survivor; i++) {
        const noted_frame *lost = &noted.frames[i];
        if (lost->generator) {
            abandon_generator(lost->generator);
            shared = NULL;
        } else if (!lost->has_variables || noted.context != EG(current_fiber_context)) {
            continue;
        } else if (noted.has_sound_values) {
            shared = take_variables(values, lost->frame, shared);
        } else {
            leak_variables(lost->frame);
        }
    }
    for (; shared && survivor; survivor = survivor->prev_execute_data) {
        if ((ZEND_CALL_INFO(survivor) & ZEND_CALL_HAS_SYMBOL_TABLE) &&
            survivor->symbol_table == shared) {
            zend_attach_symbol_table(survivor);
            break;
        }
    }
    php_scope_forget_frames();
    return values;
}

/* zend_begin_func_decl() may declare a function before its body is compiled. */
static int drop_if_unfinished(zval *entry)
{
    const zend_function *function = Z_PTR_P(entry);
    return function->type == ZEND_USER_FUNCTION &&
                   !(function->common.fn_flags & ZEND_ACC_DONE_PASS_TWO)
               ? ZEND_HASH_APPLY_REMOVE
               : ZEND_HASH_APPLY_KEEP;
}

static void drop_unfinished_functions(void)
{
    dtor_func_t destroy = EG(function_table)->pDestructor;
    EG(function_table)->pDestructor = NULL;
    zend_hash_apply(EG(function_table), drop_if_unfinished);
    EG(function_table)->pDestructor = destroy;
}

void php_scope_reset_compiler(void)
{
    if (CG(active_op_array)) {
        drop_unfinished_functions();
    }
    CG(active_op_array) = NULL;
    CG(ast) = NULL;
    CG(ast_arena) = NULL;
    memset(&CG(context), 0, sizeof(CG(context)));
    memset(&CG(file_context), 0, sizeof(CG(file_context)));
    CG(loop_var_stack).top = 0;
    CG(delayed_oplines_stack).top = 0;
    CG(short_circuiting_opnums).top = 0;
    CG(memoized_exprs) = NULL;
    CG(doc_comment) = NULL;
    CG(extra_fn_flags) = 0;
    CG(current_linking_class) = NULL;
    CG(delayed_variance_obligations) = NULL;
    CG(delayed_autoloads) = NULL;
    CG(unlinked_uses) = NULL;
    LANG_SCNG(on_event) = NULL;
    zend_restore_compiled_filename(NULL);
    while (CG(open_files).count > open_files_at_rest) {
        zend_llist_remove_tail(&CG(open_files));
    }
    EG(record_errors) = false;
    zend_free_recorded_errors();
    /* Nothing says which of these were the lost frames'. They only guard against recursion. */
    if (EG(in_autoload)) {
        zend_hash_clean(EG(in_autoload));
    }
}

static void reset_executor(const php_scope_engine_mark *mark)
{
    while (EG(vm_stack) != mark->stack && EG(vm_stack)->prev) {
        zend_vm_stack page = EG(vm_stack);
        EG(vm_stack) = page->prev;
        efree(page);
    }
    EG(vm_stack_top) = mark->stack_top;
    EG(vm_stack_end) = EG(vm_stack)->end;
    EG(current_execute_data) = mark->frame;
    EG(active_fiber) = mark->fiber;
    EG(fake_scope) = (zend_class_entry *)mark->fake_scope;
    EG(jit_trace_num) = mark->jit_trace;
    EG(error_reporting) = mark->error_reporting;
    EG(error_handling) = EH_NORMAL;
    EG(capture_warnings_during_sccp) = 0;
    EG(filename_override) = NULL;
    EG(lineno_override) = -1;
    EG(prev_exception) = NULL;
    remove_switch_blocks();
    add_switch_blocks(mark->switch_blocks);
}

void php_scope_undo_bailout_flags(void)
{
    gc_protect(false);
    CG(unclean_shutdown) = false;
}

zend_array *php_scope_undo_bailout(const php_scope_engine_mark *mark)
{
    php_scope_undo_bailout_flags();
    zend_observer_fcall_end_all();
    zend_array *values = take_lost_values(mark->frame);
    if (EG(exception)) {
        zval pending;
        ZVAL_OBJ(&pending, EG(exception));
        take_value(values, &pending);
        EG(exception) = NULL;
    }
    php_scope_reset_compiler();
    reset_executor(mark);
    return values;
}
