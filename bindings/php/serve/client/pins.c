/* fclose() refuses a stream that has PHP_STREAM_FLAG_NO_FCLOSE. Several calls can be suspended on
 * one stream, and the flag stays until the last is done. pclose() ignores that flag, and so does a
 * process, which closes its pipes when it goes. */
#include "pins.h"

#include "../request_state.h"

#include "ext/standard/proc_open.h"

static PHP_SCOPE_PER_THREAD HashTable *counts; /* by resource handle */
static PHP_SCOPE_PER_THREAD HashTable
    *processes; /* likewise: those that are kept because a pipe was pinned */
#define counts PHP_SCOPE_THREAD_COPY(counts)
#define processes PHP_SCOPE_THREAD_COPY(processes)
static zif_handler engine_pclose;
static zif_handler engine_proc_close;
static int process_type;

/* Whether it is a pinned stream, or a process that has one. */
static bool is_pinned(const zend_resource *resource)
{
    const php_process_handle *process = resource->type == process_type ? resource->ptr : NULL;
    for (int i = 0; process && i < process->npipes; i++) {
        if (process->pipes[i] && zend_hash_index_exists(counts, process->pipes[i]->handle)) {
            return true;
        }
    }
    return zend_hash_index_exists(counts, resource->handle);
}

/* For longer than the pin, as the call goes on to use the pipe. */
static void keep_processes(void)
{
    zval *entry = NULL;
    ZEND_HASH_FOREACH_VAL (&EG(regular_list), entry) {
        zend_resource *resource = Z_RES_P(entry);
        if (resource->type == process_type && is_pinned(resource) &&
            zend_hash_index_add(processes, resource->handle, entry)) {
            GC_ADDREF(resource);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static int release_unless_pinned(zval *process)
{
    return is_pinned(Z_RES_P(process)) ? ZEND_HASH_APPLY_KEEP : ZEND_HASH_APPLY_REMOVE;
}

static void release_processes(php_scope_request *request)
{
    (void)request;
    if (UNEXPECTED(processes && zend_hash_num_elements(processes))) {
        zend_hash_apply(processes, release_unless_pinned);
    }
}

static void close_unless_pinned(INTERNAL_FUNCTION_PARAMETERS, zif_handler original)
{
    const zval *closed = ZEND_CALL_ARG(execute_data, 1);
    if (counts && ZEND_NUM_ARGS() && Z_TYPE_P(closed) == IS_RESOURCE &&
        is_pinned(Z_RES_P(closed))) {
        zend_throw_error(NULL, "Cannot close a pipe while a suspended call uses it");
        RETURN_THROWS();
    }
    original(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_pclose)
{
    close_unless_pinned(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_pclose);
}

static ZEND_NAMED_FUNCTION(wrap_proc_close)
{
    close_unless_pinned(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_proc_close);
}

static php_stream *stream_of(const zend_resource *resource)
{
    bool is_stream =
        resource->type == php_file_le_stream() || resource->type == php_file_le_pstream();
    return is_stream ? resource->ptr : NULL;
}

zend_resource *php_scope_pin_stream(php_stream *stream)
{
    if (!counts) {
        counts = zend_new_array(0);
        zend_hash_real_init_mixed(counts);
        processes = zend_new_array(0);
        zend_hash_real_init_mixed(processes);
    }
    zval *count = zend_hash_index_find(counts, stream->res->handle);
    if (count) {
        Z_LVAL_P(count)++;
    } else if (stream->flags & PHP_STREAM_FLAG_NO_FCLOSE) {
        return NULL;
    } else {
        zval one;
        ZVAL_LONG(&one, 1);
        zend_hash_index_add_new(counts, stream->res->handle, &one);
        stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
        /* As proc_open() makes them. */
        if (!stream->wrapper && (stream->flags & PHP_STREAM_FLAG_NO_SEEK)) {
            keep_processes();
        }
    }
    return stream->res;
}

void php_scope_unpin_stream(zend_resource *pinned)
{
    if (pinned && --Z_LVAL_P(zend_hash_index_find(counts, pinned->handle)) == 0) {
        zend_hash_index_del(counts, pinned->handle);
        php_stream *stream = stream_of(pinned);
        if (stream) {
            stream->flags &= ~PHP_STREAM_FLAG_NO_FCLOSE;
        }
    }
}

php_scope_pins php_scope_pin_arguments(zend_execute_data *frame)
{
    php_scope_pins pins = {0};
    uint32_t count = ZEND_USER_CODE(frame->func->type) ? 0 : MIN(ZEND_CALL_NUM_ARGS(frame), 2);
    for (uint32_t i = 0; i < count; i++) {
        const zval *argument = ZEND_CALL_ARG(frame, i + 1);
        php_stream *stream =
            Z_TYPE_P(argument) == IS_RESOURCE ? stream_of(Z_RES_P(argument)) : NULL;
        pins.streams[i] = stream ? php_scope_pin_stream(stream) : NULL;
    }
    return pins;
}

void php_scope_unpin_arguments(php_scope_pins pins)
{
    php_scope_unpin_stream(pins.streams[0]);
    php_scope_unpin_stream(pins.streams[1]);
}

static bool wrap_closers(void)
{
    process_type = zend_fetch_list_dtor_id("process");
    php_scope_wrap(NULL, "pclose", wrap_pclose, &engine_pclose);
    php_scope_wrap(NULL, "proc_close", wrap_proc_close, &engine_proc_close);
    return true;
}

static void add_state(void)
{
    static const php_scope_request_state kind = {.end = release_processes};
    php_scope_add_request_state(&kind);
}

/* By now the engine has freed every resource. */
static void free_counts(void)
{
    if (counts) {
        zend_array_destroy(counts);
        processes->pDestructor = NULL;
        zend_hash_destroy(processes);
        FREE_HASHTABLE(processes);
        counts = processes = NULL;
    }
}

const php_scope_feature php_scope_pins_feature = {
    .startup = wrap_closers,
    .first_use = add_state,
    .post_deactivate = free_counts,
};
