/* C code that calls PHP code expects to be the next to run. Whenever a fiber leaves from such a
 * callback, what that C code has left half done is set aside until the fiber is back. */
#include "callbacks.h"

#include "../engine/private/guards.h"
#include "../session/session.h"
#include "aside.h"
#include "autoload.h"
#include "client/safe_points.h"
#include "recursion_marks.h"
#include "turns.h"

static const zend_module_entry *own_module;

/* Whether the caller of a frame with ZEND_CALL_TOP is known to keep nothing in globals. */
static zend_always_inline bool only_calls(const zend_execute_data *caller)
{
    const zend_function *function = caller->func;
    if (!function) {
        return true;
    }
    if (!ZEND_USER_CODE(function->type)) {
        return function->internal_function.module == own_module;
    }
    /* A bound closure, or any call if zend_execute_ex is replaced. */
    zend_uchar opcode = caller->opline->opcode;
    return opcode == ZEND_DO_FCALL || opcode == ZEND_DO_FCALL_BY_NAME || opcode == ZEND_DO_UCALL;
}

/* The end of a request, or of a scope, writes its session with no function of PHP's beneath. */
static zend_always_inline bool is_called_by_serializer(const zend_execute_data *frame)
{
    if (!PHP_SCOPE_SERIALIZER_MARKS_ARRAYS || EXPECTED(ZEND_CALL_INFO(frame) & ZEND_CALL_CLOSURE)) {
        return false;
    }
    const zend_function *method = frame->func;
    const zend_string *name = method && method->common.scope ? method->common.function_name : NULL;
    return name && (zend_string_equals_literal_ci(name, "__serialize") ||
                    zend_string_equals_literal_ci(name, "__sleep") ||
                    zend_string_equals_literal_ci(name, "serialize"));
}

static bool compares(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_IS_EQUAL:
    case ZEND_IS_NOT_EQUAL:
    case ZEND_IS_SMALLER:
    case ZEND_IS_SMALLER_OR_EQUAL:
    case ZEND_SPACESHIP:
    case ZEND_CASE:
        return true;
    default:
        return false;
    }
}

/* An instruction also calls back while it frees its temporary operands, but never __toString(). */
static bool is_live_operand(zend_uchar type, const zend_execute_data *callee)
{
    return type == IS_CV || ((type & (IS_TMP_VAR | IS_VAR)) && Z_TYPE(callee->This) == IS_OBJECT &&
                             callee->func == Z_OBJCE(callee->This)->__tostring);
}

/* Without opcache, a literal array can be marked too. */
static void set_operand_aside(zend_execute_data *caller, const zend_execute_data *callee,
                              zend_uchar type, znode_op operand)
{
    if (type == IS_CONST) {
        php_scope_set_marks_aside(RT_CONSTANT(caller->opline, operand));
    } else if (is_live_operand(type, callee)) {
        php_scope_set_marks_aside(ZEND_CALL_VAR(caller, operand.var));
    }
}

/* zend_hash_compare() and zend_std_compare_objects() mark the left side. For min() and max() that
 * may be either argument. */
static void set_operand_marks_aside(zend_execute_data *caller, const zend_execute_data *callee)
{
    const zend_op *opline = caller->opline;
    bool is_call = php_scope_is_frameless_call(opline);
    if (is_call || compares(opline)) {
        set_operand_aside(caller, callee, opline->op1_type, opline->op1);
    }
    if (is_call) {
        set_operand_aside(caller, callee, opline->op2_type, opline->op2);
    }
}

/* `scope` is the one that the fiber has left. */
static void set_marks_aside(zend_execute_data *callee, scope_t *scope)
{
    zend_execute_data *caller = callee->prev_execute_data;
    if (caller->func && ZEND_USER_CODE(caller->func->type)) {
        set_operand_marks_aside(caller, callee);
    } else if (caller->func) {
        php_scope_set_argument_marks_aside(caller, callee);
    }
    if (scope && is_called_by_serializer(callee)) {
        php_scope_set_serializer_marks_aside(php_scope_session_data_of(scope));
    }
    if (Z_TYPE(callee->This) == IS_OBJECT) {
        php_scope_set_marks_aside(&callee->This);
    }
}

/* The innermost one from `frame` on, in the running fiber. The engine gives ZEND_CALL_TOP to every
 * frame that C code calls, and so to a fiber's first. */
static zend_always_inline zend_execute_data *next_callback(zend_execute_data *frame,
                                                           zend_fiber_context *context)
{
    for (; frame; frame = frame->prev_execute_data) {
        if (EXPECTED(!(ZEND_CALL_INFO(frame) & ZEND_CALL_TOP))) {
            continue;
        }
        const zend_execute_data *caller = frame->prev_execute_data;
        const zend_fiber *fiber = php_scope_fiber_of_context(context);
        if (!caller || (fiber && caller == fiber->stack_bottom)) {
            break;
        }
        if (!only_calls(caller) || is_called_by_serializer(frame)) {
            return frame;
        }
    }
    return NULL;
}

/* `frame` is the innermost callback of `from`, or NULL. */
static zend_never_inline void change_fibers(zend_fiber_context *from, zend_fiber_context *to,
                                            zend_execute_data *frame)
{
    if (from->status == ZEND_FIBER_STATUS_DEAD) {
        php_scope_end_turns_of(from, NULL);
    } else if (frame || php_scope_autoload_depth) {
        for (; frame; frame = next_callback(frame->prev_execute_data, from)) {
            set_marks_aside(frame, php_scope_suspended_scope(from));
            php_scope_set_unlinked_class_aside(frame->prev_execute_data);
        }
        if (php_scope_autoload_depth || EG(filename_override)) {
            php_scope_set_constant_marks_aside();
        }
        php_scope_set_globals_aside();
    }
    if (zend_hash_num_elements(&php_scope_asides)) {
        php_scope_take_back(to);
    }
}

static zend_never_inline void look_for_callbacks(zend_fiber_context *from, zend_fiber_context *to)
{
    if (!php_scope_is_serving) {
        return;
    }
    if (UNEXPECTED(from->status == ZEND_FIBER_STATUS_DEAD)) {
        change_fibers(from, to, NULL);
        return;
    }
    zend_execute_data *callback = next_callback(EG(current_execute_data), from);
    if (UNEXPECTED(callback ||
                   (php_scope_autoload_depth | zend_hash_num_elements(&php_scope_asides)))) {
        change_fibers(from, to, callback);
    }
}

/* In the unused opline of a frame of serve(): no callback is beneath it. */
static const zend_op is_above_no_callback;

void php_scope_note_serving_frame(zend_execute_data *frame)
{
    frame->opline = next_callback(frame, EG(current_fiber_context)) ? NULL : &is_above_no_callback;
}

/* Most switches leave from PHP code that a request's handler, or the main script, has called. */
static void on_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    /* Another extension's context may have freed its frames by now. */
    if (UNEXPECTED(from->status == ZEND_FIBER_STATUS_DEAD)) {
        look_for_callbacks(from, to);
        return;
    }
    const zend_execute_data *frame = EG(current_execute_data);
    while (frame && !(ZEND_CALL_INFO(frame) & ZEND_CALL_TOP)) {
        frame = frame->prev_execute_data;
    }
    const zend_execute_data *caller = frame ? frame->prev_execute_data : NULL;
    if ((caller && (caller->opline != &is_above_no_callback || is_called_by_serializer(frame))) ||
        (php_scope_autoload_depth | zend_hash_num_elements(&php_scope_asides))) {
        look_for_callbacks(from, to);
    }
}

/* The globals stay: an operation beneath the place where the jump is caught still needs them. */
void php_scope_abandon_callbacks(void)
{
    if (!php_scope_is_serving) {
        return;
    }
    zend_fiber_context *context = EG(current_fiber_context);
    zend_execute_data *frame = EG(current_execute_data);
    for (; (frame = next_callback(frame, context)); frame = frame->prev_execute_data) {
        set_marks_aside(frame, php_scope_current());
    }
    php_scope_leave_aside(context);
}

/* Those that the engine sets round an autoloader or an error handler. */
static void add_engine_globals(void)
{
    static const uint64_t zero = 0;
    static const zend_long no_line = -1;
#define ADD_ZERO(live)                                                                             \
    php_scope_add_callback_global((void *)&(live), sizeof(__typeof__(live)), &zero)
    /* zend_ast_evaluate() */
    ADD_ZERO(EG(filename_override));
    php_scope_add_callback_global(&EG(lineno_override), sizeof(no_line), &no_line);
    /* zend_lookup_class_ex() */
    ADD_ZERO(EG(prev_exception));
    /* zend_do_link_class() */
    ADD_ZERO(CG(current_linking_class));
    ADD_ZERO(EG(record_errors));
    ADD_ZERO(EG(num_errors));
    ADD_ZERO(EG(errors));
}

static bool note_own_module(void)
{
    own_module = EG(current_module);
    return true;
}

static void begin_serving(void)
{
    php_scope_observe_switches(on_switch);
    add_engine_globals();
}

const php_scope_feature php_scope_callbacks_feature = {
    .probe = php_scope_probe_guards,
    .startup = note_own_module,
    .first_use = begin_serving,
};
