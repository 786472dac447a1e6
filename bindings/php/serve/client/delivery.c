/* Hands output to the Exchange: in order, one call at a time, and only where suspending is safe. */
#include "delivery.h"

#include "../stop.h"
#include "backlog.h"
#include "exchange.h"
#include "pins.h"
#include "safe_points.h"
#include "waiting.h"

#include "zend_interfaces.h"

enum {
    BUFFERED = 8192,      /* as under php-fpm */
    PIECE_SIZE = 1 << 16, /* of a long string */
    HIGH_WATER = 4 << 20, /* past it, a fiber waits for the one that is writing */
};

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

/* Call at the response's end, which is only once. */
static void tell_if_cut(php_scope_request *request)
{
    if (UNEXPECTED(request->stop.cuts_response)) {
        php_scope_exchange_abort(request);
    }
}

static void write_all(php_scope_request *request, const char *bytes, size_t length)
{
    bool is_flush = request->wants_flush;
    request->is_writing = true;
    request->wants_flush = false;
    if (length) {
        write_in_place(request, bytes, length);
    }
    write_backlog(request, &request->backlog);
    if (UNEXPECTED(is_flush) && !request->finish && request->phase < PHP_SCOPE_FLUSHING &&
        may_write(request)) {
        php_scope_exchange_flush(request);
        /* Other fibers may have printed while it was suspended. */
        write_backlog(request, &request->backlog);
    }
    if (UNEXPECTED(request->finish == PHP_SCOPE_FINISH_IS_DUE) && !EG(exception)) {
        request->finish = PHP_SCOPE_FINISHED;
        tell_if_cut(request);
        php_scope_exchange_finish(request);
    }
    request->is_writing = false;
    request->writer_is_stuck = false;
}

/* What PHP does when a write fails. */
static void stop_if_client_is_gone(php_scope_request *request)
{
    if (UNEXPECTED(request->client_is_gone) && !PG(ignore_user_abort) && !request->finish &&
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

typedef struct writer_progress {
    php_scope_request *request;
    uint32_t write_count;
} writer_progress;

static bool is_writer_done(php_scope_wait *wait)
{
    writer_progress *seen = wait->subject;
    php_scope_request *request = seen->request;
    if (wait->waited > 0 || request->write_count != seen->write_count) {
        resume_stranded_courier(request);
    }
    if (request->write_count != seen->write_count) {
        seen->write_count = request->write_count;
        wait->waited = 0;
    }
    return !request->is_writing || !may_write(request);
}

/* Returns when the writer is done, or has made no progress for too long. */
static void wait_for_writer(php_scope_request *request)
{
    if (!php_scope_wait_for_fiber(is_writer_done,
                                  &(writer_progress){request, request->write_count})) {
        request->writer_is_stuck = true;
    }
}

static bool should_wait_for_writer(const php_scope_request *request, bool is_own_fiber)
{
    if (request->writer_is_stuck) {
        return false;
    }
    bool is_far_behind = php_scope_backlog_size(&request->backlog) > HIGH_WATER;
    if (is_own_fiber) {
        return is_far_behind || courier_is_stranded(request);
    }
    return is_far_behind && EG(active_fiber) && !php_scope_is_collector(EG(active_fiber));
}

/* `bytes`, if there are any, are not in the backlog, and nobody is writing. */
static void deliver(php_scope_request *request, const char *bytes, size_t length)
{
    php_scope_pins pins = php_scope_pin_arguments(EG(current_execute_data));
    bool is_own = php_scope_is_own_fiber(request);
    if (request->is_writing) {
        resume_stranded_courier(request);
        if (should_wait_for_writer(request, is_own)) {
            wait_for_writer(request);
        }
    } else if (is_own) {
        write_all(request, bytes, length);
    } else {
        send_courier(request);
    }
    php_scope_unpin_arguments(pins);
    stop_if_client_is_gone(request);
}

void php_scope_send(php_scope_request *request, const char *bytes, size_t length)
{
    bool is_due =
        request->wants_flush || php_scope_backlog_size(&request->backlog) + length >= BUFFERED;
    if (EXPECTED(!is_due) || !php_scope_is_safe_point(request)) {
        php_scope_backlog_add(&request->backlog, bytes, length);
    } else if (length > PIECE_SIZE && !request->is_writing && php_scope_is_own_fiber(request) &&
               stays_in_place(bytes)) {
        deliver(request, bytes, length);
    } else {
        php_scope_backlog_add(&request->backlog, bytes, length);
        deliver(request, NULL, 0);
    }
}

void php_scope_flush(php_scope_request *request)
{
    if (request->headers || php_scope_backlog_size(&request->backlog) ||
        request->finish == PHP_SCOPE_FINISH_IS_DUE || php_scope_exchange_is_flushable(request)) {
        request->wants_flush = true;
        php_scope_deliver_if_due(request);
    }
}

void php_scope_deliver_if_due(php_scope_request *request)
{
    if ((request->wants_flush || php_scope_backlog_size(&request->backlog) >= BUFFERED) &&
        (!request->client_is_gone || request->finish == PHP_SCOPE_FINISH_IS_DUE) &&
        php_scope_is_safe_point(request)) {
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
        if (request->finish != PHP_SCOPE_FINISHED) {
            tell_if_cut(request);
        }
    }
}
