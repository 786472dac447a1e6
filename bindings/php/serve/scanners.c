/* The compiler and the scanners keep too much in globals to set it aside, so a fiber cannot switch
 * in an error handler that they call: it gets a FiberError. */
#include "../engine/modules.h"
#include "../engine/once.h"
#include "aside.h"
#include "stand_ins.h"

#include "ext/standard/file.h"
#include "zend_observer.h"

static __typeof__(zend_compile_file) next_compile_file;
static __typeof__(zend_compile_string) next_compile_string;
static PHP_SCOPE_PER_THREAD uint32_t depth;
#define depth PHP_SCOPE_THREAD_COPY(depth)

typedef struct scan {
    void (*body)(struct scan *job);
    zend_op_array *code;
    zend_file_handle *file;
    int type;
    zend_string *source;
    const char *name;
    zend_compile_position position;
    zif_handler function;
    zend_execute_data *frame;
    zval *result;
    bool blocks_switches;
} scan;

static PHP_SCOPE_PER_THREAD scan *outermost;
#define outermost PHP_SCOPE_THREAD_COPY(outermost)

static void end_block(scan *job)
{
    if (job->blocks_switches) {
        job->blocks_switches = false;
        outermost = --depth ? outermost : NULL;
        zend_fiber_switch_unblock();
    }
}

static zend_op_array *run(scan *job)
{
    if (!php_scope_is_serving) {
        job->body(job);
        return job->code;
    }
    outermost = depth++ ? outermost : job;
    job->blocks_switches = true;
    zend_fiber_switch_block();
    zend_try
    {
        job->body(job);
    }
    zend_catch
    {
        end_block(job);
        zend_bailout();
    }
    zend_end_try();
    end_block(job);
    return job->code;
}

/* A file that cannot be opened is not compiled, so a handler of that warning may suspend. */
static void on_error(int type, zend_string *file, uint32_t line, zend_string *message)
{
    (void)file, (void)line;
    if (depth == 1 && type == E_WARNING && !CG(compiled_filename) &&
        EG(current_execute_data) == outermost->frame &&
        (strstr(ZSTR_VAL(message), "): Failed to open stream") ||
         strstr(ZSTR_VAL(message), "): Failed opening"))) {
        end_block(outermost);
    }
}

/* ---- The compiler ---- */

static bool may_be_read_by_php_code(const zend_file_handle *file)
{
    const char *name = file->filename ? ZSTR_VAL(file->filename) : "";
    return (FG(stream_wrappers) || FG(stream_filters)) && strstr(name, "://") &&
           strncasecmp(name, ZEND_STRL("file://")) != 0 &&
           strncasecmp(name, ZEND_STRL("phar://")) != 0;
}

/* What compile_file() does first. Here a stream wrapper or a filter can still suspend. */
static bool read_whole(zend_file_handle *file, int type)
{
    char *text = NULL;
    size_t length = 0;
    bool is_read = zend_stream_fixup(file, &text, &length) == SUCCESS;
    if (!is_read && !EG(exception)) {
        zend_message_dispatcher(type == ZEND_REQUIRE ? ZMSG_FAILED_REQUIRE_FOPEN
                                                     : ZMSG_FAILED_INCLUDE_FOPEN,
                                ZSTR_VAL(file->filename));
    }
    return is_read && !EG(exception);
}

static void scan_file(scan *job)
{
    job->code = next_compile_file(job->file, job->type);
}

static zend_op_array *compile_whole_file(zend_file_handle *file, int type)
{
    if (php_scope_is_serving && may_be_read_by_php_code(file) && !read_whole(file, type)) {
        return NULL;
    }
    return run(&(scan){scan_file, .file = file, .type = type, .frame = EG(current_execute_data)});
}

static void scan_string(scan *job)
{
    job->code = next_compile_string(job->source, job->name, job->position);
}

static zend_op_array *compile_whole_string(zend_string *source, const char *name,
                                           zend_compile_position position)
{
    return run(&(scan){scan_string, .source = source, .name = name, .position = position});
}

/* ---- Functions that scan ---- */

static void scan_in_function(scan *job)
{
    job->function(job->frame, job->result);
}

#define FUNCTIONS(X)                                                                               \
    X(highlight_file)                                                                              \
    X(highlight_string)                                                                            \
    X(parse_ini_file)                                                                              \
    X(parse_ini_string)                                                                            \
    X(php_strip_whitespace)                                                                        \
    X(show_source)                                                                                 \
    X(token_get_all)
#define DEFINE_WRAPPER(name)                                                                       \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        run(&(scan){scan_in_function, .function = engine_##name, .frame = execute_data,            \
                    .result = return_value});                                                      \
    }
FUNCTIONS(DEFINE_WRAPPER)
DEFINE_WRAPPER(tokenize)

/* It makes objects of the user's class without calling their creator. */
static ZEND_NAMED_FUNCTION(tokenize_and_adopt)
{
    wrap_tokenize(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    const zval *token = NULL;
    if (php_scope_is_serving && Z_TYPE_P(return_value) == IS_ARRAY) {
        ZEND_HASH_FOREACH_VAL (Z_ARR_P(return_value), token) {
            php_scope_adopt_object(Z_OBJ_P(token));
        }
        ZEND_HASH_FOREACH_END();
    }
}

static bool wrap_functions(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    FUNCTIONS(WRAP)
    zend_class_entry *token = php_scope_find_class("phptoken");
    if (token) {
        php_scope_wrap(token, "tokenize", tokenize_and_adopt, &engine_tokenize);
    }
    if (PHP_SCOPE_OBSERVES_FROM_STARTUP) {
        zend_observer_error_register(on_error);
    }
    return true;
}

static void hook_compiler(void)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_compile_file, compile_whole_file, next_compile_file);
        PHP_SCOPE_CHAIN(zend_compile_string, compile_whole_string, next_compile_string);
        if (!PHP_SCOPE_OBSERVES_FROM_STARTUP) {
            zend_observer_error_register(on_error);
        }
    }
}

const php_scope_feature php_scope_scanners_feature = {
    .startup = wrap_functions,
    .first_use = hook_compiler,
};
/* So that ext/tokenizer starts first, if it is loaded at all. */
const php_scope_feature php_scope_tokenizer_feature = {.module = "tokenizer"};
