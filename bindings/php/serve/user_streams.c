/* What a wrapper or a filter does when its stream is dropped is a destructor in all but name, and
 * runs where one would. For that, each of their streams and filters gets operations of its own,
 * which know its maker. They also keep others from closing the stream under a suspended call. */
#include "user_streams.h"

#include "aside.h"
#include "client/pins.h"
#include "garbage.h"

#include "ext/standard/file.h"

/* ---- One operation ---- */

static bool is_first_argument(const zend_execute_data *frame, const zend_resource *resource)
{
    const zval *argument = ZEND_CALL_ARG(frame, 1);
    return ZEND_CALL_NUM_ARGS(frame) && Z_TYPE_P(argument) == IS_RESOURCE &&
           Z_RES_P(argument) == resource;
}

/* A script asks by calling a function. An XMLWriter writes as it is dropped, before it closes. */
static bool is_asked_for(const php_stream *stream)
{
    const zend_execute_data *frame = EG(current_execute_data);
    return frame && frame->func && !ZEND_USER_CODE(frame->func->type) &&
           frame->func->internal_function.module &&
           (!stream || !stream->in_free || is_first_argument(frame, stream->res));
}

static zend_resource *pin(php_stream *stream)
{
    return stream && !stream->in_free && EG(active) ? php_scope_pin_stream(stream) : NULL;
}

static void run(const php_stream *stream, php_scope_maker maker, void (*body)(void *call),
                void *call)
{
    if (php_scope_is_foreign(maker) && !is_asked_for(stream)) {
        php_scope_finalize_with_maker(maker, body, call);
    } else {
        body(call);
    }
}

static void operate(php_stream *stream, php_scope_maker maker, void (*body)(void *call), void *call)
{
    zend_resource *pinned = pin(stream);
    run(stream, maker, body, call);
    php_scope_unpin_stream(pinned);
}

/* ---- Streams ---- */

typedef struct stream_operations {
    php_stream_ops own;
    const php_stream_ops *engine;
    php_scope_maker maker;
} stream_operations;

typedef struct stream_call {
    php_stream *stream;
    const php_stream_ops *engine;
    const char *bytes;
    size_t length;
    int closes_handle;
    ssize_t result;
} stream_call;

static stream_operations *operations_of(const php_stream *stream)
{
    return (stream_operations *)stream->ops;
}

static ssize_t call_stream(void (*body)(void *call), stream_call call)
{
    call.engine = operations_of(call.stream)->engine;
    call.result = -1;
    operate(call.stream, operations_of(call.stream)->maker, body, &call);
    return call.result;
}

static void call_write(void *argument)
{
    stream_call *call = argument;
    call->result = call->engine->write(call->stream, call->bytes, call->length);
}

static void call_flush(void *argument)
{
    stream_call *call = argument;
    call->result = call->engine->flush(call->stream);
}

static void call_close(void *argument)
{
    stream_call *call = argument;
    call->result = call->engine->close(call->stream, call->closes_handle);
}

/* _php_stream_write_buffer() applies the chunk size only if it sees the engine's operations. */
static ssize_t write_stream(php_stream *stream, const char *bytes, size_t length)
{
    return call_stream(call_write, (stream_call){stream, .bytes = bytes,
                                                 .length = MIN(length, stream->chunk_size)});
}

static int flush_stream(php_stream *stream)
{
    return (int)call_stream(call_flush, (stream_call){.stream = stream});
}

static int close_stream(php_stream *stream, int closes_handle)
{
    stream_operations *operations = operations_of(stream);
    ssize_t result = call_stream(call_close, (stream_call){stream, .closes_handle = closes_handle});
    stream->ops = operations->engine;
    efree(operations);
    return (int)result;
}

#define DEFINE_PINNING(type, name, parameters, ...)                                                \
    static type name##_pinned parameters                                                           \
    {                                                                                              \
        zend_resource *pinned = pin(stream);                                                       \
        type result = operations_of(stream)->engine->name(stream, __VA_ARGS__);                    \
        php_scope_unpin_stream(pinned);                                                            \
        return result;                                                                             \
    }
DEFINE_PINNING(ssize_t, read, (php_stream * stream, char *buffer, size_t size), buffer, size)
DEFINE_PINNING(int, seek,
               (php_stream * stream, zend_off_t offset, int whence, zend_off_t *position), offset,
               whence, position)
DEFINE_PINNING(int, cast, (php_stream * stream, int kind, void **handle), kind, handle)
DEFINE_PINNING(int, stat, (php_stream * stream, php_stream_statbuf *status), status)
DEFINE_PINNING(int, set_option, (php_stream * stream, int option, int value, void *parameter),
               option, value, parameter)

static php_stream *adopt_stream(php_stream *stream)
{
    bool is_file = stream && php_stream_is(stream, PHP_STREAM_IS_USERSPACE);
    if (!is_file && !(stream && php_stream_is(stream, PHP_STREAM_IS_USERSPACE_DIR))) {
        return stream;
    }
    stream_operations *operations = emalloc(sizeof(*operations));
    *operations = (stream_operations){*stream->ops, stream->ops, php_scope_list_current_maker()};
    php_stream_ops *own = &operations->own;
    own->close = close_stream;
    if (is_file) {
        own->write = write_stream;
        own->flush = flush_stream;
        own->read = read_pinned;
        own->seek = seek_pinned;
        own->cast = cast_pinned;
        own->stat = stat_pinned;
        own->set_option = set_option_pinned;
    }
    stream->ops = own;
    return stream;
}

/* ---- Wrappers ---- */

static PHP_SCOPE_PER_THREAD const php_stream_wrapper_ops *engine_wrapper;
static PHP_SCOPE_PER_THREAD php_stream_wrapper_ops own_wrapper;
/* By its address, the handle that a wrapper's resource had. The wrapper may be gone. */
static PHP_SCOPE_PER_THREAD HashTable wrapper_handles;
#define wrapper_handles PHP_SCOPE_THREAD_COPY(wrapper_handles)
#define engine_wrapper PHP_SCOPE_THREAD_COPY(engine_wrapper)
#define own_wrapper PHP_SCOPE_THREAD_COPY(own_wrapper)

#define DEFINE_OPENER(name)                                                                        \
    static php_stream *adopting_##name(php_stream_wrapper *wrapper, const char *path,              \
                                       const char *mode, int options, zend_string **opened_path,   \
                                       php_stream_context *context STREAMS_DC)                     \
    {                                                                                              \
        return adopt_stream(engine_wrapper->name(wrapper, path, mode, options, opened_path,        \
                                                 context STREAMS_REL_CC));                         \
    }
DEFINE_OPENER(stream_opener)
DEFINE_OPENER(dir_opener)

static void adopt_wrappers(void)
{
    php_stream_wrapper *wrapper = NULL;
    ZEND_HASH_FOREACH_PTR (php_stream_get_url_stream_wrappers_hash(), wrapper) {
        if (wrapper->abstract == wrapper && wrapper->wops != &own_wrapper) {
            engine_wrapper = wrapper->wops;
            own_wrapper = *engine_wrapper;
            own_wrapper.stream_opener = adopting_stream_opener;
            own_wrapper.dir_opener = adopting_dir_opener;
            wrapper->wops = &own_wrapper;
            /* Now, while the search is short. */
            php_scope_resource_of_wrapper(wrapper);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* Null if none is known. The first instance asks before the script serves. */
static zval *last_handle_of(const php_stream_wrapper *wrapper)
{
    if (!wrapper_handles.nTableSize) {
        zend_hash_init(&wrapper_handles, 0, NULL, NULL, true);
        zend_hash_real_init_mixed(&wrapper_handles);
    }
    return zend_hash_index_lookup(&wrapper_handles, php_scope_key_of(wrapper));
}

zend_resource *php_scope_resource_of_wrapper(const php_stream_wrapper *wrapper)
{
    if (wrapper->abstract != wrapper) {
        return NULL;
    }
    zval *handle = last_handle_of(wrapper);
    zend_resource *resource = Z_TYPE_P(handle) == IS_LONG
                                  ? zend_hash_index_find_ptr(&EG(regular_list), Z_LVAL_P(handle))
                                  : NULL;
    if (resource && resource->ptr == wrapper) {
        return resource;
    }
    ZEND_HASH_REVERSE_FOREACH_PTR(&EG(regular_list), resource)
    {
        if (resource->ptr == wrapper) {
            ZVAL_LONG(handle, resource->handle);
            return resource;
        }
    }
    ZEND_HASH_FOREACH_END();
    return NULL;
}

/* ---- Filters ---- */

typedef struct filter_operations {
    php_stream_filter_ops own;
    const php_stream_filter_ops *engine;
    php_scope_maker maker;
} filter_operations;

typedef struct filter_call {
    php_stream *stream;
    php_stream_filter *filter;
    php_stream_bucket_brigade *in;
    php_stream_bucket_brigade *out;
    size_t *consumed;
    int flags;
    php_stream_filter_status_t result;
} filter_call;

static filter_operations *operations_of_filter(const php_stream_filter *filter)
{
    return (filter_operations *)filter->fops;
}

static void call_filter(void *argument)
{
    filter_call *call = argument;
    call->result = operations_of_filter(call->filter)
                       ->engine->filter(call->stream, call->filter, call->in, call->out,
                                        call->consumed, call->flags);
}

static php_stream_filter_status_t
run_filter(php_stream *stream, php_stream_filter *filter, php_stream_bucket_brigade *in,
           php_stream_bucket_brigade *out,
           size_t *consumed, /* NOLINT(readability-non-const-parameter) */
           int flags)
{
    filter_call call = {stream, filter, in, out, consumed, flags, PSFS_ERR_FATAL};
    operate(stream, operations_of_filter(filter)->maker, call_filter, &call);
    return call.result;
}

static void call_filter_destructor(void *filter)
{
    operations_of_filter(filter)->engine->dtor(filter);
}

/* No pin: the filter has left its stream, which onClose() may close or free. */
static void destroy_filter(php_stream_filter *filter)
{
    filter_operations *operations = operations_of_filter(filter);
    run(filter->chain ? filter->chain->stream : NULL, operations->maker, call_filter_destructor,
        filter);
    filter->fops = operations->engine;
    efree(operations);
}

static php_stream_filter *adopt_filter(php_stream_filter *filter)
{
    if (filter && strcmp(filter->fops->label, "user-filter") == 0) {
        filter_operations *operations = emalloc(sizeof(*operations));
        *operations = (filter_operations){{run_filter, destroy_filter, filter->fops->label},
                                          filter->fops,
                                          php_scope_list_current_maker()};
        filter->fops = &operations->own;
    }
    return filter;
}

static PHP_SCOPE_PER_THREAD const php_stream_filter_factory *engine_factory;
#define engine_factory PHP_SCOPE_THREAD_COPY(engine_factory)

static php_stream_filter *create_filter(const char *name, zval *parameters, uint8_t is_persistent)
{
    return adopt_filter(engine_factory->create_filter(name, parameters, is_persistent));
}

static void adopt_factories(void)
{
    static const php_stream_filter_factory own_factory = {create_filter};
    zend_string *name = NULL;
    zval *factory = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (php_get_stream_filters_hash(), name, factory) {
        if (Z_PTR_P(factory) != &own_factory &&
            !zend_hash_exists(php_get_stream_filters_hash_global(), name)) {
            engine_factory = Z_PTR_P(factory);
            Z_PTR_P(factory) = (void *)&own_factory;
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* ---- Life ---- */

static zif_handler engine_register_wrapper;
static zif_handler engine_unregister_wrapper;
static zif_handler engine_register_filter;

static ZEND_NAMED_FUNCTION(register_wrapper)
{
    engine_register_wrapper(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (php_scope_is_serving) {
        adopt_wrappers();
    }
}

/* It releases a wrapper only if it sees the engine's operations. */
static ZEND_NAMED_FUNCTION(unregister_wrapper)
{
    const zval *name = ZEND_CALL_ARG(execute_data, 1);
    const php_stream_wrapper *wrapper =
        ZEND_NUM_ARGS() && Z_TYPE_P(name) == IS_STRING
            ? zend_hash_find_ptr(php_stream_get_url_stream_wrappers_hash(), Z_STR_P(name))
            : NULL;
    bool is_adopted = wrapper && wrapper->wops == &own_wrapper;
    engine_unregister_wrapper(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (is_adopted && Z_TYPE_P(return_value) == IS_TRUE) {
        zend_list_delete(php_scope_resource_of_wrapper(wrapper));
    }
}

static ZEND_NAMED_FUNCTION(register_filter)
{
    engine_register_filter(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (php_scope_is_serving) {
        adopt_factories();
    }
}

/* Not at the first request: the JIT may have compiled calls of them by then. */
static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "stream_wrapper_register", register_wrapper, &engine_register_wrapper);
    php_scope_wrap(NULL, "stream_register_wrapper", register_wrapper, &engine_register_wrapper);
    php_scope_wrap(NULL, "stream_wrapper_unregister", unregister_wrapper,
                   &engine_unregister_wrapper);
    php_scope_wrap(NULL, "stream_filter_register", register_filter, &engine_register_filter);
    return true;
}

static void adopt_filters(const php_stream_filter_chain *chain)
{
    for (php_stream_filter *filter = chain->head; filter; filter = filter->next) {
        adopt_filter(filter);
    }
}

static void adopt_those_of_server(void)
{
    adopt_wrappers();
    adopt_factories();
    const zend_resource *resource = NULL;
    ZEND_HASH_FOREACH_PTR (&EG(regular_list), resource) {
        if (resource->type == php_file_le_stream()) {
            php_stream *stream = adopt_stream(resource->ptr);
            adopt_filters(&stream->readfilters);
            adopt_filters(&stream->writefilters);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void forget_handles(void)
{
    if (wrapper_handles.nTableSize) {
        zend_hash_destroy(&wrapper_handles);
        wrapper_handles = (HashTable){0};
    }
}

const php_scope_feature php_scope_user_streams_feature = {
    .startup = wrap_functions,
    .first_use = adopt_those_of_server,
    .post_deactivate = forget_handles,
};
