/* Hands output to the Exchange: in order, one call at a time, and only where suspending is safe. */
#include "internal.h"

#include "zend_interfaces.h"

enum {
    BUFFERED = 8192,      /* as under php-fpm */
    PIECE_SIZE = 1 << 16, /* of a long string */
    HIGH_WATER = 4 << 20, /* past it, a fiber waits for the one that is writing */
};

/* ---- Where it is safe ---- */

/* Functions that hold nothing across their output that other code could free, except the streams
 * among their arguments. var_dump(), for one, holds a place in a table. */
static bool is_safe_function(const zend_function *function)
{
    static const char *const names[] = {
        "flush",     "fwrite",   "readfile", "fpassthru",    "stream_copy_to_stream",
        "fputs",     "fputcsv",  "printf",   "vprintf",      "file_put_contents",
        "fprintf",   "vfprintf", "fflush",   "ob_end_flush", "ob_get_flush",
        "ob_flush",  "passthru", "system",   "gzpassthru",   "readgzfile",
        "curl_exec",
    };
    const zend_class_entry *class = function->common.scope;
    if (!function->common.function_name ||
        (class && !zend_string_equals_literal(class->name, "SplFileObject"))) {
        return false;
    }
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        if (strcmp(ZSTR_VAL(function->common.function_name), names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_safe_frame(const php_scope_request *request, const zend_execute_data *frame)
{
    if (!frame || !frame->func || PG(during_request_startup)) {
        return false;
    }
    return ZEND_USER_CODE(frame->func->type)
               ? frame->opline->opcode == ZEND_ECHO
               : frame == request->frame || is_safe_function(frame->func);
}

bool php_scope_is_flushing_buffer(void)
{
    php_output_handler **top = zend_stack_top(&OG(handlers));
    return OG(active) != (top ? *top : NULL);
}

static bool is_safe_here(const php_scope_request *request)
{
    return !OG(running) && !php_scope_is_flushing_buffer() && !request->is_in_fatal_error &&
           is_safe_frame(request, EG(current_execute_data)) && php_scope_can_suspend();
}

/* Suspending any other fiber could stop an event loop. */
static bool is_own_fiber(const php_scope_request *request)
{
    const zend_fiber *fiber = EG(active_fiber);
    return EG(current_fiber_context) == request->context ||
           (fiber && !php_scope_is_collector(fiber) &&
            php_scope_request_of(scope_member_scope(php_scope_member_of(&fiber->std))) == request);
}

/* An output buffer can move while this fiber is suspended. */
static bool stays_in_place(const char *bytes)
{
    php_output_handler **handlers = zend_stack_base(&OG(handlers));
    for (int i = 0; i < OG(handlers).top; i++) {
        if (handlers[i]->buffer.data == bytes) {
            return false;
        }
    }
    return true;
}

static php_stream *stream_argument(zend_execute_data *frame, uint32_t position)
{
    zval *argument = ZEND_CALL_ARG(frame, position);
    return Z_TYPE_P(argument) == IS_RESOURCE && Z_RES_TYPE_P(argument) == php_file_le_stream()
               ? Z_RES_VAL_P(argument)
               : NULL;
}

/* Keeps other fibers from closing the streams that the running function uses. */
static uint32_t pin_streams(zend_execute_data *frame)
{
    uint32_t pinned = 0;
    uint32_t count = ZEND_USER_CODE(frame->func->type) ? 0 : MIN(ZEND_CALL_NUM_ARGS(frame), 2);
    for (uint32_t position = 1; position <= count; position++) {
        php_stream *stream = stream_argument(frame, position);
        if (stream && !(stream->flags & PHP_STREAM_FLAG_NO_FCLOSE)) {
            stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
            pinned |= position;
        }
    }
    return pinned;
}

static void unpin_streams(zend_execute_data *frame, uint32_t pinned)
{
    for (uint32_t position = 1; position <= 2; position++) {
        php_stream *stream = pinned & position ? stream_argument(frame, position) : NULL;
        if (stream) {
            stream->flags &= ~PHP_STREAM_FLAG_NO_FCLOSE;
        }
    }
}

/* ---- Writing ---- */

static bool may_write(const php_scope_request *request)
{
    return !request->client_is_gone && !EG(exception);
}

/* Sends the headers first, if they are waiting. `piece` may be NULL. */
static void write_piece(php_scope_request *request, zend_string *piece)
{
    zend_array *headers = request->headers;
    request->headers = NULL;
    php_scope_exchange_send(request, headers, piece);
    if (headers) {
        zend_array_release(headers);
    }
    php_scope_release_string(&piece);
    request->write_count++;
}

static void write_backlog(php_scope_request *request, php_scope_backlog *backlog)
{
    /* Until the end, an exit may unwind start(), and the piece that went with it would be lost. */
    if (request->headers && may_write(request) &&
        (request->phase < PHP_SCOPE_FLUSHING || !php_scope_backlog_size(backlog))) {
        write_piece(request, NULL);
    }
    while (php_scope_backlog_size(backlog) && may_write(request)) {
        zend_string *piece = php_scope_backlog_take(backlog);
        if (piece) {
            write_piece(request, piece);
        } else {
            php_scope_fail_with_error(request, "Cannot read the response from its temporary file");
        }
    }
}

/* Writes the backlog and then `bytes`, before anything that other fibers add meanwhile. */
static void write_in_place(php_scope_request *request, const char *bytes, size_t length)
{
    php_scope_backlog earlier = request->backlog;
    request->backlog = (php_scope_backlog){0};
    write_backlog(request, &earlier);
    size_t done = 0;
    while (done < length && may_write(request)) {
        size_t size = MIN(length - done, PIECE_SIZE);
        write_piece(request, zend_string_init(bytes + done, size, false));
        done += size;
    }
    if (EG(exception) && !request->client_is_gone) {
        /* This fiber is being unwound, but its output was made: another must deliver it. */
        php_scope_backlog_add(&earlier, bytes + done, length - done);
        php_scope_backlog_prepend(&request->backlog, &earlier);
    }
    php_scope_backlog_clear(&earlier);
}

static void write_all(php_scope_request *request, const char *bytes, size_t length)
{
    request->is_writing = true;
    request->wants_flush = false;
    if (length) {
        write_in_place(request, bytes, length);
    }
    write_backlog(request, &request->backlog);
    request->is_writing = false;
    request->writer_is_stuck = false;
}

/* What PHP does when a write fails. */
static void stop_if_client_is_gone(php_scope_request *request)
{
    if (UNEXPECTED(request->client_is_gone) && !PG(ignore_user_abort) &&
        request->phase < PHP_SCOPE_FLUSHING) {
        php_scope_throw_exit();
    }
}

/* ---- The courier: a fiber that writes for code on a fiber that is not the request's ---- */

static void run_courier(php_scope_request *request, const char *method)
{
    zend_object *courier = request->courier;
    GC_ADDREF(courier);
    zend_call_method(courier, NULL, NULL, method, strlen(method), NULL, 0, NULL, NULL);
    OBJ_RELEASE(courier);
}

/* `new Fiber('flush')`, which belongs to the request. */
static void send_courier(php_scope_request *request)
{
    const zend_function *flush = zend_hash_str_find_ptr(EG(function_table), ZEND_STRL("flush"));
    if (flush && flush->type == ZEND_INTERNAL_FUNCTION) {
        zval name;
        ZVAL_STR(&name, flush->common.function_name);
        php_scope_release_object(&request->courier);
        request->courier = zend_ce_fiber->create_object(zend_ce_fiber);
        zend_call_known_instance_method_with_1_params(zend_ce_fiber->constructor, request->courier,
                                                      NULL, &name);
        run_courier(request, "start");
    }
}

/* An Exchange that suspends without keeping the fiber expects its resumer to carry on. */
static bool courier_is_stranded(const php_scope_request *request)
{
    const zend_fiber *fiber = (zend_fiber *)request->courier;
    return fiber && GC_REFCOUNT(&fiber->std) == 1 && !fiber->caller &&
           fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED;
}

static void resume_stranded_courier(php_scope_request *request)
{
    if (courier_is_stranded(request)) {
        run_courier(request, "resume");
    }
}

/* ---- Deciding ---- */

/* Returns when the writer is done, or has made no progress for too long. */
static void wait_for_writer(php_scope_request *request)
{
    double waited = 0;
    uint32_t writes = request->write_count;
    while (request->is_writing && may_write(request)) {
        if (!php_scope_wait_a_little(request, &waited)) {
            request->writer_is_stuck = true;
            return;
        }
        resume_stranded_courier(request);
        if (request->write_count != writes) {
            writes = request->write_count;
            waited = 0;
        }
    }
}

/* `bytes`, if there are any, are not in the backlog, and nobody is writing. */
static void deliver(php_scope_request *request, const char *bytes, size_t length)
{
    zend_execute_data *frame = EG(current_execute_data);
    uint32_t pinned = pin_streams(frame);
    bool is_own = is_own_fiber(request);
    if (request->is_writing) {
        resume_stranded_courier(request);
        bool is_far_behind = php_scope_backlog_size(&request->backlog) > HIGH_WATER;
        if (!request->writer_is_stuck && (is_own ? is_far_behind || courier_is_stranded(request)
                                                 : is_far_behind && EG(active_fiber) &&
                                                       !php_scope_is_collector(EG(active_fiber)))) {
            wait_for_writer(request);
        }
    } else if (is_own) {
        write_all(request, bytes, length);
    } else {
        send_courier(request);
    }
    unpin_streams(frame, pinned);
    stop_if_client_is_gone(request);
}

void php_scope_send(php_scope_request *request, const char *bytes, size_t length)
{
    bool is_due =
        request->wants_flush || php_scope_backlog_size(&request->backlog) + length >= BUFFERED;
    if (EXPECTED(!is_due) || !is_safe_here(request)) {
        php_scope_backlog_add(&request->backlog, bytes, length);
    } else if (length > PIECE_SIZE && !request->is_writing && is_own_fiber(request) &&
               stays_in_place(bytes)) {
        deliver(request, bytes, length);
    } else {
        php_scope_backlog_add(&request->backlog, bytes, length);
        deliver(request, NULL, 0);
    }
}

void php_scope_flush(php_scope_request *request)
{
    if (request->headers || php_scope_backlog_size(&request->backlog)) {
        request->wants_flush = true;
        php_scope_deliver_if_due(request);
    }
}

void php_scope_deliver_if_due(php_scope_request *request)
{
    if ((request->wants_flush || php_scope_backlog_size(&request->backlog) >= BUFFERED) &&
        !request->client_is_gone && is_safe_here(request)) {
        deliver(request, NULL, 0);
    }
}

void php_scope_deliver_rest(php_scope_request *request)
{
    if (UNEXPECTED(request->is_writing)) {
        wait_for_writer(request);
    }
    if (!may_write(request)) {
        return;
    }
    if (request->is_writing) {
        php_scope_fail_with_error(request, "A fiber of the request stayed in Scope\\Exchange::"
                                           "write() for longer than default_socket_timeout");
    } else {
        write_all(request, NULL, 0);
    }
}
