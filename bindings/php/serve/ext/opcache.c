/* What accel_activate() does for each request, except that it never restarts the cache: that wipes
 * the memory from which other requests run. */
#include "../../engine/private/opcache.h"
#include "../notices.h"
#include "../request_state.h"
#include "../sapi/ini_effects.h"

static PHP_SCOPE_PER_THREAD engine_opcache_globals
    *globals; /* NULL unless requests are served with opcache on */
static PHP_SCOPE_PER_THREAD bool has_compiled;
static PHP_SCOPE_PER_THREAD bool was_full;
#define globals PHP_SCOPE_THREAD_COPY(globals)
#define has_compiled PHP_SCOPE_THREAD_COPY(has_compiled)
#define was_full PHP_SCOPE_THREAD_COPY(was_full)
static zif_handler engine_reset;
static zif_handler engine_chdir;
static zend_ast_process_t next_process;
static zend_result (*next_post_startup)(void);

/* ---- Its functions ---- */

/* Through the module's own list, which disable_functions does not shorten. */
static void call(const char *name, zval *result, uint32_t count, zval *arguments)
{
    const zend_function_entry *entry = php_scope_module("zend opcache")->functions;
    while (strcmp(entry->fname, name) != 0) {
        entry++;
    }
    zend_function function = {0};
    function.internal_function.type = ZEND_INTERNAL_FUNCTION;
    function.internal_function.function_name = ZSTR_EMPTY_ALLOC();
    function.internal_function.handler = entry->handler;
    zend_execute_data *frame =
        zend_vm_stack_push_call_frame(ZEND_CALL_TOP_FUNCTION, &function, count, NULL);
    for (uint32_t i = 0; i < count; i++) {
        ZVAL_COPY_VALUE(ZEND_CALL_ARG(frame, i + 1), &arguments[i]);
    }
    frame->prev_execute_data = EG(current_execute_data);
    EG(current_execute_data) = frame;
    ZVAL_NULL(result);
    entry->handler(frame, result);
    EG(current_execute_data) = frame->prev_execute_data;
    zend_vm_stack_free_call_frame(frame);
}

static zval *field(zval *array, const char *name)
{
    return array && Z_TYPE_P(array) == IS_ARRAY
               ? zend_hash_str_find(Z_ARR_P(array), name, strlen(name))
               : NULL;
}

static void get_status(zval *status, bool lists_scripts)
{
    zval argument;
    ZVAL_BOOL(&argument, lists_scripts);
    call("opcache_get_status", status, 1, &argument);
}

/* ---- A reset ---- */

static void invalidate_all(zval *status)
{
    zval *scripts = field(status, "scripts");
    zval *preloaded = field(field(status, "preload_statistics"), "scripts");
    zval *script = NULL;
    if (preloaded) {
        /* preload_restart() keeps these. */
        ZEND_HASH_FOREACH_VAL (Z_ARR_P(preloaded), script) {
            zend_hash_del(Z_ARR_P(scripts), Z_STR_P(script));
        }
        ZEND_HASH_FOREACH_END();
    }
    ZEND_HASH_FOREACH_VAL (Z_ARR_P(scripts), script) {
        zval arguments[2] = {*field(script, "full_path")};
        zval result;
        ZVAL_TRUE(&arguments[1]);
        call("opcache_invalidate", &result, 2, arguments);
    }
    ZEND_HASH_FOREACH_END();
}

/* The CLI would never get to the restart, and would cache nothing while it waits for that. It may
 * yet serve requests. */
static ZEND_NAMED_FUNCTION(wrap_reset)
{
    if (!globals && strcmp(sapi_module.name, "cli") != 0) {
        engine_reset(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    ZEND_PARSE_PARAMETERS_NONE();
    zval status;
    get_status(&status, true);
    RETVAL_BOOL(field(&status, "scripts"));
    if (Z_TYPE_P(return_value) == IS_TRUE) {
        invalidate_all(&status);
        /* As after a restart: a link may lead to a new release. */
        realpath_cache_clean();
    }
    zval_ptr_dtor(&status);
}

/* ---- A full cache ---- */

static bool is_full(void)
{
    char **restriction = php_scope_ini_target(php_scope_ini_entry("opcache.restrict_api"));
    char *kept = *restriction;
    zval status;
    *restriction = NULL;
    get_status(&status, false);
    *restriction = kept;
    zval *full = field(&status, "cache_full");
    bool result = full && (zend_is_true(full) || zend_is_true(field(&status, "restart_pending")));
    zval_ptr_dtor(&status);
    return result;
}

static void note_compilation(zend_ast *ast)
{
    has_compiled |= CG(active_op_array)->type != ZEND_EVAL_CODE;
    if (next_process) {
        next_process(ast);
    }
}

static void retire_if_full(void)
{
    if (UNEXPECTED(has_compiled) && !was_full) {
        has_compiled = false;
        was_full = is_full();
        if (was_full) {
            php_scope_retire("opcache is full");
        }
    }
}

/* ---- Each request's ---- */

static void set_clock(php_scope_request *request)
{
    (void)request;
    globals->request_time = time(NULL);
}

/* It is part of the key of a relative path. */
static void forget_directory(void *state)
{
    (void)state;
    php_scope_release_string(&globals->directory);
    globals->directory_key_length = 0;
    globals->checks_directory = true;
}

static const php_scope_request_state activation = {
    .begin = set_clock,
    .between = retire_if_full,
    .begins_before_input = true,
};
static const php_scope_request_state caching = {.size = sizeof(bool)};
static const php_scope_request_state directory = {
    .park = forget_directory,
    .unpark = forget_directory,
};

/* OnEnable() also turns off a flag that only accel_activate() turns on. */
static int change_enable(const php_scope_setting_change *change)
{
    if (!change->is_replay) {
        php_scope_claim_state(&caching);
    }
    return php_scope_apply_change(change);
}

static ZEND_NAMED_FUNCTION(wrap_chdir)
{
    if (globals) {
        php_scope_claim_state(&directory);
    }
    engine_chdir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static bool is_on(void)
{
    const zend_ini_entry *in_cli = php_scope_ini_entry("opcache.enable_cli");
    bool is_cli = strcmp(sapi_module.name, "cli") == 0 || strcmp(sapi_module.name, "phpdbg") == 0;
    return in_cli && (!is_cli || php_scope_is_on(in_cli->value)) &&
           *(bool *)php_scope_ini_target(php_scope_ini_entry("opcache.enable"));
}

static void add_states(void)
{
    if (!is_on()) {
        return;
    }
    bool *is_caching = php_scope_probe_opcache_flag();
    globals = is_caching ? php_scope_probe_opcache() : NULL;
    if (!globals) {
        php_scope_serve_layer.mismatch = "zend_accel_globals";
        return;
    }
    /* If boot alone fills it, a new worker would fare no better. */
    was_full = is_full();
    has_compiled = false;
    php_scope_add_request_state(&activation);
    php_scope_add_request_state(&directory);
    php_scope_add_request_state(&caching);
    PHP_SCOPE_MOVE_ALL(bool, *is_caching);
    php_scope_hook_setting("opcache.enable", change_enable);
}

static void forget_globals(void)
{
    globals = NULL;
}

/* opcache declares its functions after the extensions have started. */
static zend_result wrap_reset_function(void)
{
    php_scope_wrap(NULL, "opcache_reset", wrap_reset, &engine_reset);
    return next_post_startup ? next_post_startup() : SUCCESS;
}

static bool hook_opcache(void)
{
    php_scope_wrap(NULL, "chdir", wrap_chdir, &engine_chdir);
    next_post_startup = zend_post_startup_cb;
    zend_post_startup_cb = wrap_reset_function;
    next_process = zend_ast_process;
    zend_ast_process = note_compilation;
    return true;
}

static void unhook_opcache(void)
{
    zend_ast_process = next_process;
}

const php_scope_feature php_scope_ext_opcache_feature = {
    .startup = hook_opcache,
    .first_use = add_states,
    .post_deactivate = forget_globals,
    .shutdown = unhook_opcache,
};
