/* A file counts as included before it has run. A request that wants it once waits while another is
 * running it for the first time, and runs it itself if that one did not finish. */
#include "../engine/code_end.h"
#include "../engine/once.h"
#include "../engine/redeclaration.h"
#include "turns.h"

static __typeof__(zend_compile_file) next_compile;
static __typeof__(zend_resolve_path) next_resolve;
static __typeof__(zend_stream_open_function) next_open;

static PHP_SCOPE_PER_THREAD HashTable
    *unfinished; /* by path: the code to run again, or null to compile it again */
#define unfinished PHP_SCOPE_THREAD_COPY(unfinished)

typedef struct first_run {
    zend_string *path;
    const zend_op_array *code;
    bool has_turn;
    bool has_declared;
} first_run;

static bool is_once(uint32_t kind)
{
    return kind & (ZEND_INCLUDE_ONCE | ZEND_REQUIRE_ONCE);
}

/* zend_include_or_eval() calls this just before it looks among the included files. */
static zend_string *resolve(zend_string *name)
{
    zend_string *path = next_resolve(name);
    if (!php_scope_is_any_turn_taken() || !is_once(php_scope_include_kind()) || EG(exception)) {
        return path;
    }
    if (php_scope_wait_for_turn(path ? path : name, false) == PHP_SCOPE_TURN_IS_FREE) {
        return path;
    }
    php_scope_release_string(&path);
    /* persistent_zend_resolve_path() leaves the script that it found for the compiler. */
    return EG(exception) ? NULL : next_resolve(name);
}

/* It looks again after this. A stream wrapper may have suspended, or have told the real path. */
static zend_result open_file(zend_file_handle *file)
{
    zend_result result = next_open(file);
    if (result != SUCCESS || !php_scope_is_any_turn_taken() || !is_once(php_scope_include_kind()) ||
        EG(exception)) {
        return result;
    }
    zend_string *path = file->opened_path ? file->opened_path : file->filename;
    return php_scope_wait_for_turn(path, false) == PHP_SCOPE_TURN_FAILED ? FAILURE : SUCCESS;
}

/* ---- A file that did not finish ---- */

static void free_code(zval *code)
{
    if (Z_TYPE_P(code) == IS_PTR) {
        destroy_op_array(Z_PTR_P(code));
        efree(Z_PTR_P(code));
    }
}

static HashTable *unfinished_files(void)
{
    if (!unfinished) {
        unfinished = zend_new_array(0);
        unfinished->pDestructor = free_code;
    }
    return unfinished;
}

static void keep_code(zend_string *path, const zend_op_array *code)
{
    zend_op_array *copy =
        zend_hash_update_mem(unfinished_files(), path, (void *)code, sizeof(*code));
    ZEND_MAP_PTR_INIT(copy->run_time_cache, NULL);
    ZEND_MAP_PTR_INIT(copy->static_variables_ptr, NULL);
    if (copy->refcount) {
        ++*copy->refcount;
    }
}

/* Declaring anything twice is fatal, whether the compiler does it or the code. */
static void forget_run(const first_run *run)
{
    if (run->code ? php_scope_would_redeclare(run->code) : run->has_declared) {
        zend_hash_update(unfinished_files(), run->path, &EG(uninitialized_zval));
    } else if (run->has_declared) {
        keep_code(run->path, run->code);
    }
    zend_hash_del(&EG(included_files), run->path);
}

static zend_op_array *compile_again(zend_string *path)
{
    zval *entry = zend_hash_find(unfinished, path);
    zend_op_array *kept = Z_TYPE_P(entry) == IS_PTR ? Z_PTR_P(entry) : NULL;
    ZVAL_NULL(entry);
    zend_hash_del(unfinished, path);
    return kept ? kept : php_scope_compile_undeclared(path);
}

/* ---- A file's first run ---- */

static void end_run(zval *kept)
{
    first_run *run = Z_PTR_P(kept);
    if (run->has_turn) {
        php_scope_end_turn(run->path);
    }
    if (EG(exception) && !(EG(flags) & EG_FLAGS_IN_SHUTDOWN)) {
        forget_run(run);
    }
    zend_string_release(run->path);
    efree(run);
}

static void end_run_with_code(zend_op_array *code, const first_run *run)
{
    zval kept;
    ZVAL_PTR(&kept, memcpy(emalloc(sizeof(*run)), run, sizeof(*run)));
    if (!code || !php_scope_notice_end_of(code, end_run, &kept)) {
        end_run(&kept);
    }
}

static void begin_run(first_run *run, zend_string *path)
{
    run->path = zend_string_copy(path);
    run->has_turn = php_scope_take_turn(path);
}

static uint32_t count_declarations(void)
{
    return zend_hash_num_elements(EG(function_table)) + zend_hash_num_elements(EG(class_table));
}

/* If a wrapper's stream_close() threw later, ZEND_INCLUDE_OR_EVAL would free the code unnoticed.
 * zend_destroy_file_handle() works on a copy of the handle, if the scanner has listed one. */
static void close_now(zend_file_handle *file)
{
    zend_stream stream = file->handle.stream;
    if (file->type != ZEND_HANDLE_STREAM || !stream.handle || !stream.closer) {
        return;
    }
    file->handle.stream.closer = NULL;
    for (zend_llist_element *next = CG(open_files).head; next; next = next->next) {
        zend_file_handle *copy = (zend_file_handle *)next->data;
        if (copy->type == ZEND_HANDLE_STREAM && copy->handle.stream.handle == stream.handle) {
            copy->handle.stream.closer = NULL;
        }
    }
    stream.closer(stream.handle);
}

static zend_op_array *compile(zend_file_handle *file, int type)
{
    uint32_t kind = php_scope_current_request || unfinished ? php_scope_include_kind() : 0;
    if (!kind) {
        return next_compile(file, type);
    }
    first_run run = {0};
    if (is_once(kind) && file->opened_path) {
        begin_run(&run, file->opened_path);
    }
    uint32_t files = zend_hash_num_elements(&EG(included_files));
    uint32_t declarations = count_declarations();
    bool is_unfinished = run.path && unfinished && zend_hash_exists(unfinished, run.path);
    zend_op_array *code = is_unfinished ? compile_again(run.path) : next_compile(file, type);
    /* persistent_compile_file() adds it to the included files; otherwise our caller will. */
    if (code && !run.path &&
        (files != zend_hash_num_elements(&EG(included_files)) ||
         !zend_hash_exists(&EG(included_files), code->filename))) {
        begin_run(&run, code->filename);
    }
    if (run.path) {
        run.code = code;
        run.has_declared = is_unfinished || declarations != count_declarations();
        close_now(file);
        end_run_with_code(code, &run);
    }
    return code;
}

static void hook_includes(void)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_compile_file, compile, next_compile);
        PHP_SCOPE_CHAIN(zend_resolve_path, resolve, next_resolve);
        PHP_SCOPE_CHAIN(zend_stream_open_function, open_file, next_open);
    }
}

static void free_unfinished(void)
{
    if (unfinished) {
        zend_array_destroy(unfinished);
        unfinished = NULL;
    }
}

const php_scope_feature php_scope_includes_feature = {
    .first_use = hook_includes,
    .deactivate = free_unfinished,
};
