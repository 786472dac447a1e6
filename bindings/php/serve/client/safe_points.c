/* Where a request may be suspended without having asked: only above frames that are known to leave
 * nothing half done that another request could meet. */
#include "safe_points.h"

#include "../../state/swoole.h"

bool (*php_scope_is_private_object)(zend_object *object);
PHP_SCOPE_PER_THREAD uint32_t php_scope_autoload_depth_template;

typedef struct name {
    const char *text;
    size_t length;
} name;

#define NAME(text)                                                                                 \
    {                                                                                              \
        ZEND_STRL(text)                                                                            \
    }
#define IS_AMONG(string, names) is_among(string, names, sizeof(names) / sizeof((names)[0]))

static bool is_among(const zend_string *string, const name *names, size_t count)
{
    for (size_t i = 0; string && i < count; i++) {
        if (ZSTR_LEN(string) == names[i].length &&
            zend_binary_strcasecmp(ZSTR_VAL(string), ZSTR_LEN(string), names[i].text,
                                   names[i].length) == 0) {
            return true;
        }
    }
    return false;
}

/* ---- What may be beneath ---- */

/* clang-format off */
/* Functions that keep only their own arguments while they call back. */
static const name calling_functions[] = {
    NAME("call_user_func"), NAME("call_user_func_array"),
    NAME("forward_static_call"), NAME("forward_static_call_array"),
    NAME("array_map"), NAME("array_filter"), NAME("array_reduce"), NAME("array_walk"),
    NAME("array_find"), NAME("array_find_key"), NAME("array_any"), NAME("array_all"),
    NAME("iterator_to_array"), NAME("iterator_apply"), NAME("iterator_count"),
    NAME("preg_replace_callback"), NAME("preg_replace_callback_array"), NAME("curl_exec"),
    NAME("session_start"), NAME("session_write_close"), NAME("session_commit"),
    NAME("session_abort"), NAME("session_reset"), NAME("session_destroy"), NAME("session_gc"),
    NAME("session_regenerate_id"), NAME("session_create_id"),
    NAME("pg_connect"), NAME("pg_pconnect"), /* ext/pgsql.c has them call themselves */
};
static const name calling_classes[] = {
    NAME("Closure"), NAME("Generator"), NAME("ReflectionFunction"), NAME("ReflectionMethod"),
};
static const name constructing_methods[] = {NAME("newInstance"), NAME("newInstanceArgs")};
static const name iterator_methods[] = {
    NAME("current"), NAME("key"), NAME("next"), NAME("rewind"), NAME("valid"),
    NAME("getIterator"), NAME("accept"),
};
static const name operator_methods[] = {
    NAME("offsetGet"), NAME("offsetSet"), NAME("offsetExists"), NAME("offsetUnset"),
    NAME("count"), NAME("__clone"),
};
static const name guarded_methods[] = {
    NAME("__get"), NAME("__set"), NAME("__isset"), NAME("__unset"),
};
/* clang-format on */

static bool is_of_module(const zend_class_entry *class, const char *module)
{
    return strcmp(class->info.internal.module->name, module) == 0;
}

static bool is_harmless_function(const zend_function *function)
{
    const zend_string *called = function->common.function_name;
    const zend_class_entry *class = function->common.scope;
    if (!class || class->type != ZEND_INTERNAL_CLASS) {
        const zend_module_entry *module = function->internal_function.module;
        return !called || IS_AMONG(called, calling_functions) ||
               (module && strcmp(module->name, "scope") == 0);
    }
    return is_of_module(class, "scope") || IS_AMONG(class->name, calling_classes) ||
           (is_of_module(class, "SPL") && IS_AMONG(called, iterator_methods)) ||
           (is_of_module(class, "Reflection") && IS_AMONG(called, constructing_methods));
}

static bool converts_to_string(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_ECHO:
    case ZEND_CAST:
    case ZEND_CONCAT:
    case ZEND_FAST_CONCAT:
    case ZEND_ROPE_INIT:
    case ZEND_ROPE_ADD:
    case ZEND_ROPE_END:
        return true;
    default:
        return false;
    }
}

/* For a call that the engine made in the middle of an instruction. That leaves out error handlers,
 * autoloaders, initializers of constants and lazy objects, and comparisons. */
static bool is_harmless_callback(const zend_op *opline, const zend_execute_data *callee)
{
    const zend_function *function = callee->func;
    const zend_string *called = function->common.function_name;
    if (ZEND_CALL_INFO(callee) & ZEND_CALL_GENERATOR) {
        return true;
    }
    if (!called || Z_TYPE(callee->This) != IS_OBJECT) {
        return false;
    }
    if (IS_AMONG(called, guarded_methods)) {
        return php_scope_is_private_object && php_scope_is_private_object(Z_OBJ(callee->This));
    }
    bool is_property_hook = ZSTR_VAL(called)[0] == '$';
    return is_property_hook || IS_AMONG(called, iterator_methods) ||
           IS_AMONG(called, operator_methods) ||
           (function == Z_OBJCE(callee->This)->__tostring && converts_to_string(opline));
}

static bool is_destructor(const zend_execute_data *frame)
{
    const zend_string *called = frame->func->common.function_name;
    return (ZEND_CALL_INFO(frame) & ZEND_CALL_TOP) && called &&
           zend_string_equals_literal_ci(called, ZEND_DESTRUCTOR_FUNC_NAME);
}

static zend_always_inline bool is_harmless_call(const zend_execute_data *caller,
                                                const zend_execute_data *callee)
{
    if (!ZEND_USER_CODE(caller->func->type)) {
        return is_harmless_function(caller->func) && !is_destructor(callee);
    }
    const zend_op *opline = caller->opline;
    switch (opline->opcode) {
    case ZEND_DO_FCALL:
    case ZEND_DO_UCALL:
    case ZEND_DO_ICALL:
    case ZEND_DO_FCALL_BY_NAME:
        return !is_destructor(callee);
    case ZEND_INCLUDE_OR_EVAL:
        return !callee->func->common.function_name &&
               !(opline->extended_value & (ZEND_INCLUDE_ONCE | ZEND_REQUIRE_ONCE));
    default:
        return is_harmless_callback(opline, callee);
    }
}

/* The frames of whatever resumed this fiber are not suspended with it. */
static bool has_harmless_callers(const php_scope_request *request, const zend_execute_data *callee)
{
    const zend_execute_data *bottom = EG(active_fiber) ? EG(active_fiber)->stack_bottom : NULL;
    const zend_execute_data *caller = callee == request->frame ? NULL : callee->prev_execute_data;
    for (; caller && caller != bottom; caller = caller->prev_execute_data) {
        /* zend_generator_resume() puts a frame with no function beneath `yield from`. */
        if (!caller->func) {
            continue;
        }
        if (caller == request->frame) {
            return !is_destructor(callee);
        }
        if (!is_harmless_call(caller, callee)) {
            return false;
        }
        callee = caller;
    }
    return true;
}

/* ---- What may be innermost, for output ---- */

/* Functions that hold nothing across their output that other code could free, except the streams
 * among their arguments. var_dump(), for one, holds a place in a table. */
static bool only_prints(const zend_execute_data *frame)
{
    /* clang-format off */
    static const name functions[] = {
        NAME("flush"), NAME("fwrite"), NAME("fputs"), NAME("fputcsv"), NAME("fflush"),
        NAME("printf"), NAME("vprintf"), NAME("fprintf"), NAME("vfprintf"),
        NAME("readfile"), NAME("fpassthru"), NAME("gzpassthru"), NAME("readgzfile"),
        NAME("stream_copy_to_stream"), NAME("file_put_contents"),
        NAME("ob_flush"), NAME("ob_end_flush"), NAME("ob_get_flush"),
        NAME("passthru"), NAME("system"), NAME("curl_exec"), NAME("fastcgi_finish_request"),
    };
    /* clang-format on */
    if (ZEND_USER_CODE(frame->func->type)) {
        return frame->opline->opcode == ZEND_ECHO;
    }
    const zend_class_entry *class = frame->func->common.scope;
    return frame == php_scope_current_request->frame ||
           ((!class || zend_string_equals_literal(class->name, "SplFileObject")) &&
            IS_AMONG(frame->func->common.function_name, functions));
}

/* ---- Deciding ---- */

bool php_scope_can_suspend(void)
{
    const zend_fiber *fiber = EG(active_fiber);
    return !zend_fiber_switch_blocked() && !EG(exception) &&
           !(fiber && (fiber->flags & ZEND_FIBER_FLAG_DESTROYED));
}

bool php_scope_is_flushing_buffer(void)
{
    php_output_handler **top = zend_stack_top(&OG(handlers));
    return OG(active) != (top ? *top : NULL);
}

bool php_scope_may_suspend_unasked(const php_scope_request *request,
                                   bool (*accepts)(const zend_execute_data *innermost))
{
    const zend_execute_data *frame = EG(current_execute_data);
    return !OG(running) && !php_scope_is_flushing_buffer() && !request->is_in_fatal_error &&
           !request->never_suspends_unasked && !PG(during_request_startup) && frame &&
           frame->func && accepts(frame) && php_scope_can_suspend() && !php_scope_autoload_depth &&
           has_harmless_callers(request, frame);
}

bool php_scope_is_safe_point(const php_scope_request *request)
{
    return php_scope_may_suspend_unasked(request, only_prints);
}

bool php_scope_is_own_fiber(const php_scope_request *request)
{
    const zend_fiber *fiber = EG(active_fiber);
    return EG(current_fiber_context) == request->context ||
           (!fiber && php_scope_is_in_coroutine()) ||
           (fiber && !php_scope_is_collector(fiber) &&
            php_scope_request_of_member(&fiber->std) == request);
}
