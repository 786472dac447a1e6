/* Beneath a request's frames are those of whatever resumed or called it, with their arguments: the
 * server's, or another request's. They are unlinked for as long as a backtrace is being made. */
#include "backtrace.h"

#include "aside.h"

#include "zend_builtin_functions.h"
#include "zend_observer.h"

static PHP_SCOPE_PER_THREAD void *main_entries;
#define main_entries PHP_SCOPE_THREAD_COPY(main_entries)

/* NULL for another extension's context. */
static void **entries_of(zend_fiber_context *context)
{
    const zend_fiber *fiber = php_scope_fiber_of_context(context);
    if (fiber) {
        return &php_scope_fiber_of(fiber)->entries;
    }
    return context == EG(main_fiber_context) ? &main_entries : NULL;
}

void php_scope_note_entry(php_scope_entry *entry)
{
    void **innermost = entries_of(EG(current_fiber_context));
    if (innermost) {
        *entry = (php_scope_entry){*innermost, EG(current_execute_data), php_scope_current_request};
        *innermost = entry;
    }
}

void php_scope_forget_entry(const php_scope_entry *entry)
{
    void **innermost = entries_of(EG(current_fiber_context));
    if (innermost) {
        *innermost = entry->outer;
    }
}

/* The server's code throws to the request that has called it. NULL if none has. */
static const php_scope_request *reading_request(void)
{
    void **innermost = php_scope_current_request ? NULL : entries_of(EG(current_fiber_context));
    const php_scope_entry *entry = innermost ? *innermost : NULL;
    return entry ? entry->request : php_scope_current_request;
}

/* The innermost frame that is not that request's, or the server's if there is none. */
static const zend_execute_data *first_foreign_frame(const php_scope_request *own)
{
    const zend_execute_data *found = NULL;
    for (zend_fiber_context *context = EG(current_fiber_context);;) {
        void **innermost = entries_of(context);
        if (!innermost) {
            return own && own->context == context ? own->frame : found;
        }
        for (const php_scope_entry *entry = *innermost; entry; entry = entry->outer) {
            if (entry->request != own) {
                return found;
            }
            found = entry->frame;
        }
        const zend_fiber *fiber = php_scope_fiber_of_context(context);
        if (!fiber || !fiber->caller) {
            return own ? found : NULL;
        }
        if (php_scope_request_of_member(&fiber->std) != own) {
            return found;
        }
        found = fiber->stack_bottom;
        context = fiber->caller;
    }
}

/* zend_generator_resume() puts beneath a delegate one frame for all that yield from it. */
static bool is_delegate_of_another(const zend_execute_data *frame, const php_scope_request *own)
{
    const zend_execute_data *outer = frame->prev_execute_data;
    if (!outer || outer->func || Z_TYPE(outer->This) != IS_OBJECT ||
        Z_OBJCE(outer->This) != zend_ce_generator) {
        return false;
    }
    const zend_generator *generator = (zend_generator *)Z_OBJ(outer->This);
    while (generator->node.parent && php_scope_request_of_member(&generator->std) == own) {
        generator = generator->node.parent;
    }
    return generator->node.parent;
}

/* `yield from` enters a request, and goes back to one, with no call that could be noted. */
static zend_execute_data *last_own_frame(void)
{
    const php_scope_request *own = reading_request();
    const zend_execute_data *foreign = first_foreign_frame(own);
    zend_execute_data *frame = own || foreign ? EG(current_execute_data) : NULL;
    for (; frame && frame != foreign; frame = frame->prev_execute_data) {
        if (foreign && frame->prev_execute_data == foreign) {
            break;
        }
        if (UNEXPECTED(ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR) &&
            (!foreign || (php_scope_current_request && is_delegate_of_another(frame, own)))) {
            break;
        }
    }
    return frame;
}

typedef struct cut {
    zend_execute_data *last;
    zend_execute_data *beneath;
} cut;

static cut cut_frames(void)
{
    zend_execute_data *last = php_scope_is_serving ? last_own_frame() : NULL;
    cut made = {last, last ? last->prev_execute_data : NULL};
    if (last) {
        last->prev_execute_data = NULL;
    }
    return made;
}

static void mend_frames(cut made)
{
    if (made.last) {
        made.last->prev_execute_data = made.beneath;
    }
}

/* ---- What makes backtraces ---- */

#define DEFINE_CREATOR(name)                                                                       \
    static zend_object *(*engine_##name)(zend_class_entry * class);                                \
    static zend_object *name(zend_class_entry *class)                                              \
    {                                                                                              \
        if (EXPECTED(!php_scope_is_serving)) {                                                     \
            return engine_##name(class);                                                           \
        }                                                                                          \
        cut made = cut_frames();                                                                   \
        zend_object *exception = engine_##name(class);                                             \
        mend_frames(made);                                                                         \
        return exception;                                                                          \
    }
DEFINE_CREATOR(create_exception)
DEFINE_CREATOR(create_error_exception)

#define DEFINE_WRAPPER(name)                                                                       \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        cut made = cut_frames();                                                                   \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        mend_frames(made);                                                                         \
    }
DEFINE_WRAPPER(debug_backtrace)
DEFINE_WRAPPER(debug_print_backtrace)
DEFINE_WRAPPER(fiber_trace)

/* zend_error_zstr_at() has made one just before. */
static void remake_fatal_backtrace(int type, zend_string *file, uint32_t line, zend_string *message)
{
    (void)type, (void)file, (void)line, (void)message;
    zval *backtrace = php_scope_fatal_backtrace();
    if (backtrace && php_scope_current_request && Z_TYPE_P(backtrace) == IS_ARRAY) {
        zval_ptr_dtor(backtrace);
        cut made = cut_frames();
        zend_fetch_debug_backtrace(backtrace, 0,
                                   EG(exception_ignore_args) ? DEBUG_BACKTRACE_IGNORE_ARGS : 0, 0);
        mend_frames(made);
    }
}

/* Classes that are declared later inherit it. */
static bool wrap_makers(void)
{
    engine_create_exception = zend_ce_exception->create_object;
    engine_create_error_exception = zend_ce_error_exception->create_object;
    zend_class_entry *class = NULL;
    ZEND_HASH_MAP_FOREACH_PTR(CG(class_table), class)
    {
        if (class->create_object == engine_create_exception) {
            class->create_object = create_exception;
        } else if (class->create_object == engine_create_error_exception) {
            class->create_object = create_error_exception;
        }
    }
    ZEND_HASH_FOREACH_END();
    php_scope_wrap(NULL, "debug_backtrace", wrap_debug_backtrace, &engine_debug_backtrace);
    php_scope_wrap(NULL, "debug_print_backtrace", wrap_debug_print_backtrace,
                   &engine_debug_print_backtrace);
    php_scope_wrap(php_scope_find_class("reflectionfiber"), "gettrace", wrap_fiber_trace,
                   &engine_fiber_trace);
    const zval *backtrace = php_scope_fatal_backtrace();
    if (backtrace) {
        zend_observer_error_register(remake_fatal_backtrace);
    }
    return true;
}

static void forget_entries(void)
{
    main_entries = NULL;
}

const php_scope_feature php_scope_backtrace_feature = {
    .startup = wrap_makers,
    .post_deactivate = forget_entries,
};
