/* PHP_SAPI and php_sapi_name(), which are "scope" in a request. A switch changes the constant's
 * value, so neither the compiler nor the optimizer may copy it into code. */
#include "sapi.h"

#include "stdin_constant.h"

#include "zend_system_id.h"

PHP_SCOPE_PER_THREAD php_scope_sapi_name php_scope_sapi_names_template;

static PHP_SCOPE_PER_THREAD zend_constant *constant;
static PHP_SCOPE_PER_THREAD zval engine_value;
#define constant PHP_SCOPE_THREAD_COPY(constant)
#define engine_value PHP_SCOPE_THREAD_COPY(engine_value)
static zif_handler engine_sapi_name;
static zend_ast_process_t next_process;
static zend_op_array *(*next_compile_file)(zend_file_handle *file, int type);
static zend_op_array *(*next_compile_string)(zend_string *source, const char *name,
                                             zend_compile_position position);

static ZEND_NAMED_FUNCTION(wrap_sapi_name)
{
    if (!php_scope_current_request) {
        engine_sapi_name(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_STR(zend_string_dup(php_scope_sapi_names.values[true], false));
}

enum { MENTIONS_NAME = 1, MENTIONS_STDIN = 2 };

/* In one pass over the source, by the letter that both words have. */
static int find_mentions(const char *source, const char *end)
{
    const size_t prefix = strlen("PHP_");
    int mentions = 0;
    for (const char *at = source; at && (at = memchr(at, 'S', end - at)); at++) {
        /* The scanner's buffer ends with zeroes. */
        if (memcmp(at, ZEND_STRL("SAPI")) == 0 && (size_t)(at - source) >= prefix &&
            memcmp(at - prefix, ZEND_STRL("PHP_")) == 0) {
            mentions |= MENTIONS_NAME;
        } else if (memcmp(at, ZEND_STRL("STDIN")) == 0) {
            mentions |= MENTIONS_STDIN;
        }
    }
    return mentions;
}

static void note_mention(zend_ast *ast)
{
    int mentions =
        find_mentions((const char *)LANG_SCNG(yy_start), (const char *)LANG_SCNG(yy_limit));
    /* Without this option can_ct_eval_const() copies any string constant. */
    if (mentions) {
        CG(compiler_options) |= ZEND_COMPILE_NO_CONSTANT_SUBSTITUTION;
    }
    if (ast && (mentions & MENTIONS_STDIN)) {
        php_scope_rewrite_stdin_tests(&ast);
    }
    if (next_process) {
        next_process(ast);
    }
}

static zend_op_array *compile_file_and_restore(zend_file_handle *file, int type)
{
    uint32_t options = CG(compiler_options);
    zend_op_array *code = next_compile_file(file, type);
    CG(compiler_options) = options;
    return code;
}

static zend_op_array *compile_string_and_restore(zend_string *source, const char *name,
                                                 zend_compile_position position)
{
    uint32_t options = CG(compiler_options);
    zend_op_array *code = next_compile_string(source, name, position);
    CG(compiler_options) = options;
    return code;
}

static void set_persistent(bool is_persistent)
{
    uint32_t flags = ZEND_CONSTANT_FLAGS(constant) & ~CONST_PERSISTENT;
    ZEND_CONSTANT_SET_FLAGS(constant, flags | (is_persistent ? CONST_PERSISTENT : 0),
                            ZEND_CONSTANT_MODULE_NUMBER(constant));
}

/* zend_optimizer_get_persistent_constant() leaves a constant that is not persistent alone, and
 * ZEND_RECV_INIT does not cache a default value that is counted. */
static void make_variable(void)
{
    php_scope_sapi_name *names = &php_scope_sapi_names;
    constant = zend_hash_str_find_ptr(EG(zend_constants), ZEND_STRL("PHP_SAPI"));
    engine_value = constant->value;
    names->values[false] = zend_string_init(Z_STRVAL(engine_value), Z_STRLEN(engine_value), false);
    names->values[true] = zend_string_init(ZEND_STRL("scope"), false);
    names->live = &Z_STR(constant->value);
    ZVAL_NEW_STR(&constant->value, names->values[false]);
    set_persistent(false);
}

/* After dl(), shutdown_executor() goes by this flag to free constants. */
static void keep_constant(void)
{
    set_persistent(true);
}

static void restore_constant(void)
{
    if (constant) {
        constant->value = engine_value;
        constant = NULL;
        zend_string_release(php_scope_sapi_names.values[false]);
        zend_string_release(php_scope_sapi_names.values[true]);
    }
}

static bool hook_name(void)
{
    zend_function *function =
        zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("php_sapi_name"));
    function->common.fn_flags &= ~ZEND_ACC_COMPILE_TIME_EVAL;
    php_scope_wrap(NULL, "php_sapi_name", wrap_sapi_name, &engine_sapi_name);
    next_process = zend_ast_process;
    zend_ast_process = note_mention;
    next_compile_file = zend_compile_file;
    zend_compile_file = compile_file_and_restore;
    next_compile_string = zend_compile_string;
    zend_compile_string = compile_string_and_restore;
    zend_add_system_entropy("scope", "PHP_SAPI and STDIN vary", NULL, 0);
    return true;
}

static void unhook_name(void)
{
    zend_ast_process = next_process;
    zend_compile_file = next_compile_file;
    zend_compile_string = next_compile_string;
}

const php_scope_feature php_scope_sapi_name_feature = {
    .startup = hook_name,
    .activate = make_variable,
    .deactivate = keep_constant,
    .post_deactivate = restore_constant,
    .shutdown = unhook_name,
};
