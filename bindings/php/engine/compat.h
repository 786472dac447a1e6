/* What differs between PHP versions. */
#ifndef PHP_SCOPE_COMPAT_H
#define PHP_SCOPE_COMPAT_H

#include "thread.h"

#include "zend_fibers.h"
#include "zend_generators.h"

#if PHP_VERSION_ID < 80200 || PHP_VERSION_ID >= 80600
#error "The scope extension depends on the internals of PHP 8.2 to 8.5"
#endif

#if PHP_VERSION_ID >= 80400
typedef zend_result php_scope_iterator_result;
#else
typedef int php_scope_iterator_result;
#endif

#ifdef ZTS
#define PHP_SCOPE_HAS_THREADS true
#else
#define PHP_SCOPE_HAS_THREADS false
#endif

/* CWDG(cwd). PHP does not export the id of those globals, but does a pointer into them. */
#define PHP_SCOPE_VIRTUAL_CWD                                                                      \
    (((virtual_cwd_globals *)((char *)realpath_cache_get_buckets() -                               \
                              offsetof(virtual_cwd_globals, realpath_cache)))                      \
         ->cwd)

/* See named_arguments.c; php-src fixed it as GH-19653. */
#define PHP_SCOPE_CACHES_NAMES_BY_ADDRESS (PHP_VERSION_ID < 80414)

/* zend_gc_collect_cycles() in a fiber runs destructors in another, which it keeps for the next. */
#define PHP_SCOPE_HAS_COLLECTOR_FIBER (PHP_VERSION_ID >= 80400)
/* php_var_serialize_nested_data() marks each array that it is inside, and writes a marked one as
 * null. */
#define PHP_SCOPE_SERIALIZER_MARKS_ARRAYS (PHP_VERSION_ID < 80400)
/* php_session_start() records where it was called. */
#define PHP_SCOPE_SESSION_KNOWS_ITS_START (PHP_VERSION_ID >= 80300)
/* zend_throw_exception_internal() gives the exception handler what shutdown functions throw, and
 * zend_user_exception_handler() gives a handler that it has set what it throws. */
#define PHP_SCOPE_EXCEPTION_HANDLER_COVERS_SHUTDOWN (PHP_VERSION_ID >= 80300)
/* php_shutdown_function_entry has a cache and arguments, in place of a zend_fcall_info. */
#define PHP_SCOPE_SHUTDOWN_ENTRY_HAS_PARAMS (PHP_VERSION_ID >= 80500)

/* Whether the collector is at work, where zend_gc_collect_cycles() no longer blocks switches. */
static zend_always_inline bool php_scope_is_collecting_openly(void)
{
#if PHP_VERSION_ID >= 80400
    zend_gc_status status;
    zend_gc_get_status(&status);
    return status.active;
#else
    return false;
#endif
}

/* pdo_stmt_t's `database_object_handle`. */
#if PHP_VERSION_ID >= 80500
#define PHP_SCOPE_SET_DATABASE_OBJECT(statement, object)                                           \
    (statement)->database_object_handle = (object)
#else
#define PHP_SCOPE_SET_DATABASE_OBJECT(statement, object)                                           \
    ZVAL_OBJ(&(statement)->database_object_handle, object)
#endif

/* OnUpdateBaseDir() keeps an allocated copy of the paths, made absolute. */
#define PHP_SCOPE_RESOLVES_BASE_DIRECTORY (PHP_VERSION_ID >= 80300)
/* BG(last_http_headers), for http_get_last_response_headers(). */
#define PHP_SCOPE_HAS_LAST_HTTP_HEADERS (PHP_VERSION_ID >= 80400)
/* SG(request_parse_body_context), for request_parse_body(). */
#define PHP_SCOPE_HAS_PARSE_BODY_OPTIONS (PHP_VERSION_ID >= 80400)
/* EG(last_fatal_error_backtrace), which error_get_last() returns. */
#define PHP_SCOPE_HAS_FATAL_BACKTRACE (PHP_VERSION_ID >= 80500)
/* The compiler passes the arguments of a few internal functions as operands. */
#define PHP_SCOPE_HAS_FRAMELESS_CALLS (PHP_VERSION_ID >= 80400)

static inline bool php_scope_is_frameless_call(const zend_op *opline)
{
#if PHP_SCOPE_HAS_FRAMELESS_CALLS
    return ZEND_OP_IS_FRAMELESS_ICALL(opline->opcode);
#else
    (void)opline;
    return false;
#endif
}

/* What php_auto_globals_create_server() says before it builds `argv` for a web request. */
static inline void php_scope_deprecate_argv_from_query(void)
{
#if PHP_VERSION_ID >= 80500
    zend_error(E_DEPRECATED, "Deriving $_SERVER['argv'] from the query string is deprecated. "
                             "Configure register_argc_argv=0 to turn this message off");
#endif
}
/* The state of one of ext/random's global generators. */
#if PHP_VERSION_ID >= 80400
#define PHP_SCOPE_RANDOM_STATE(name) (&RANDOM_G(name))
#else
#define PHP_SCOPE_RANDOM_STATE(name) (RANDOM_G(name)->state)
#endif

/* ZEND_DO_FCALL looks for an interrupt while the internal function's frame is current, in
 * zend_fcall_interrupt(). Before, it did so at the next opline. */
#define PHP_SCOPE_INTERRUPTS_INSIDE_CALLS (PHP_VERSION_ID >= 80400)

/* Some releases report the memory limit in zend_handle_delayed_oom(), which unwinds with an exit
 * instead of jumping, and then refuse every call. */
#ifdef ZEND_HAS_OOM
#define php_scope_is_unwinding_for_memory() (EG(delayed_oom).state == ZEND_OOM_STATE_HANDLING)
#define php_scope_allow_calls_again()                                                              \
    (void)(EG(delayed_oom).state == ZEND_OOM_STATE_HANDLED &&                                      \
           (EG(delayed_oom).state = ZEND_OOM_STATE_NONE))
#define php_scope_set_hard_limit_percent zend_set_memory_hard_limit_percent
/* Between the allocation and that report. All zeroes mean none. */
#define PHP_SCOPE_MEMORY_ERROR EG(delayed_oom)
#define php_scope_has_unreported_memory_error() (EG(delayed_oom).state == ZEND_OOM_STATE_PENDING)
#else
#define php_scope_has_unreported_memory_error() false
#define php_scope_set_hard_limit_percent(percent) (void)(percent)
#define php_scope_is_unwinding_for_memory() false
#define php_scope_allow_calls_again() (void)0
#endif

#if PHP_VERSION_ID < 80500
#define PHP_SCOPE_SHUTDOWN_ENTRY_START .fci.size = sizeof(zend_fcall_info)
#else
#define PHP_SCOPE_SHUTDOWN_ENTRY_START 0
#endif

#if PHP_VERSION_ID >= 80400
typedef zend_result php_scope_output_result;
#define php_scope_is_parsing_on_demand() SG(request_parse_body_context).throw_exceptions
#else
typedef int php_scope_output_result;
#define php_scope_is_parsing_on_demand() false
#endif

/* Where zend_error_zstr_at() keeps a fatal error's backtrace, or NULL. */
#if PHP_VERSION_ID >= 80500
#define php_scope_fatal_backtrace() (&EG(last_fatal_error_backtrace))
#else
#define php_scope_fatal_backtrace() ((zval *)NULL)
#endif

/* Binding every import as the extension loads would be most of what loading costs, so only those of
 * hot paths skip the lazy stub. */
#if __has_attribute(noplt)
#define PHP_SCOPE_HOT_IMPORT(function) extern __typeof__(function) function __attribute__((noplt));
PHP_SCOPE_HOT_IMPORT(_efree)
PHP_SCOPE_HOT_IMPORT(_emalloc)
PHP_SCOPE_HOT_IMPORT(gc_possible_root)
PHP_SCOPE_HOT_IMPORT(zend_generator_resume)
PHP_SCOPE_HOT_IMPORT(zend_init_func_execute_data)
PHP_SCOPE_HOT_IMPORT(zend_objects_store_del)
#endif

#if PHP_VERSION_ID < 80500
#define ZEND_ACC_NODISCARD 0
#define zend_ast_is_decl(ast) (zend_ast_is_special(ast) && (ast)->kind >= ZEND_AST_FUNC_DECL)
#endif

/* Calls `action` with each hook of the class's properties, and with NULL for those they lack. */
static inline void php_scope_each_property_hook(zend_class_entry *ce,
                                                void (*action)(zend_function *hook))
{
#if PHP_VERSION_ID >= 80400
    const zend_property_info *property = NULL;
    ZEND_HASH_FOREACH_PTR (&ce->properties_info, property) {
        for (int i = 0; property->hooks && i < ZEND_PROPERTY_HOOK_COUNT; i++) {
            action(property->hooks[i]);
        }
    }
    ZEND_HASH_FOREACH_END();
#else
    (void)ce, (void)action;
#endif
}

#endif
