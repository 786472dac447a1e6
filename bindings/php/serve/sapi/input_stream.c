/* php://input in a request. PHP's own reads on behalf of whichever request is current, and points
 * to a body that it expects to last as long as the process. */
#include "sapi.h"

#include "../client/exchange.h"
#include "../client/waiting.h"
#include "../stop.h"

#include "ext/standard/php_fopen_wrappers.h"

typedef struct input_stream {
    zend_resource *body; /* what has been read so far; counted */
    zend_off_t position;
    php_scope_request *request;
    bool is_busy;
} input_stream;

static php_stream_wrapper wrapper;
static php_stream_wrapper_ops wrapper_functions;
static const php_stream_wrapper *engine_wrapper;

static zend_off_t end_of(php_stream *body)
{
    php_stream_seek(body, 0, SEEK_END);
    return php_stream_tell(body);
}

typedef struct fetch {
    php_scope_request *request;
    php_stream *body;
    char *buffer;
    size_t length;
    zend_off_t wanted_end;
} fetch;

static bool has_no_reader(php_scope_wait *wait)
{
    return !((php_scope_request *)wait->subject)->is_reading;
}

static void fetch_more(void *argument)
{
    const fetch *job = argument;
    php_scope_request *request = job->request;
    if (!php_scope_may_read_here(request, job->length)) {
        return;
    }
    php_scope_wait_for_fiber(has_no_reader, request);
    if (request->is_reading || request->is_parsing) {
        if (!EG(exception)) {
            zend_throw_error(NULL, "Cannot read the request body while another fiber does");
        }
    } else if (SG(read_post_bytes) < job->wanted_end) {
        size_t size = php_scope_read_body(request, job->buffer, job->length);
        SG(read_post_bytes) += (int64_t)size;
        end_of(job->body);
        if (size && php_stream_write(job->body, job->buffer, size) != (ssize_t)size) {
            php_scope_fail_with_error(request, "Cannot write the request body to a temporary file");
            php_scope_throw_exit();
        }
    }
}

static bool can_fetch(const input_stream *input, const php_stream *body)
{
    return (body->flags & PHP_SCOPE_BODY_HAS_REQUEST) && input->request->exchange &&
           input->request->unread;
}

static ssize_t read_input(php_stream *stream, char *buffer, size_t length)
{
    input_stream *input = stream->abstract;
    php_stream *body = input->body->ptr;
    if (input->is_busy) {
        zend_throw_error(NULL, "Cannot read a php://input stream that another fiber is reading");
        return -1;
    }
    if (!body) {
        return -1;
    }
    fetch job = {input->request, body, buffer, length, input->position + (zend_off_t)length};
    if (can_fetch(input, body) && end_of(body) < job.wanted_end) {
        input->is_busy = true;
        stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
        /* The stream may have been handed to the server, or to another request. */
        scope_t *scope = input->request->scope;
        php_scope_hold(scope);
        php_scope_run(scope, fetch_more, &job);
        php_scope_release(scope);
        stream->flags &= ~PHP_STREAM_FLAG_NO_FCLOSE;
        input->is_busy = false;
        /* The caller would drop what it got, and the stream would go on past it. */
        if (EG(exception)) {
            return -1;
        }
    }
    php_stream_seek(body, input->position, SEEK_SET);
    ssize_t size = php_stream_read(body, buffer, length);
    if (size > 0) {
        input->position += size;
    } else {
        stream->eof = true;
    }
    return size;
}

static ssize_t refuse_write(php_stream *stream, const char *bytes, size_t length)
{
    (void)stream, (void)bytes, (void)length;
    return -1;
}

static int refuse_flush(php_stream *stream)
{
    (void)stream;
    return -1;
}

static int close_input(php_stream *stream, int close_handle)
{
    (void)close_handle;
    input_stream *input = stream->abstract;
    zend_list_delete(input->body);
    efree(input);
    return 0;
}

static int seek_input(php_stream *stream, zend_off_t offset, int whence, zend_off_t *position)
{
    input_stream *input = stream->abstract;
    php_stream *body = input->body->ptr;
    if (!body || input->is_busy) {
        return -1;
    }
    int result = php_stream_seek(body, offset, whence);
    *position = input->position = php_stream_tell(body);
    return result;
}

static const php_stream_ops input_functions = {
    .write = refuse_write,
    .read = read_input,
    .close = close_input,
    .flush = refuse_flush,
    .label = "Input",
    .seek = seek_input,
};

static php_stream *open_stream(php_stream_wrapper *self, const char *path, const char *mode,
                               int options, zend_string **opened_path,
                               php_stream_context *context STREAMS_DC)
{
    php_scope_request *request = php_scope_current_request;
    php_stream *stream = engine_wrapper->wops->stream_opener(self, path, mode, options, opened_path,
                                                             context STREAMS_REL_CC);
    if (request && stream && strcasecmp(path, "php://output") == 0) {
        php_scope_adopt_output_stream(stream);
    }
    if (!request || !stream || strcasecmp(path, "php://input") != 0) {
        return stream;
    }
    php_scope_adopt_body(request);
    stream->ops->close(stream, true);
    input_stream *input = emalloc(sizeof(*input));
    *input = (input_stream){.body = request->body, .request = request};
    GC_ADDREF(input->body);
    stream->ops = &input_functions;
    stream->abstract = input;
    if (request->phase == PHP_SCOPE_ENDED) {
        php_scope_release_input(request);
    }
    return stream;
}

static zval *registered_wrapper(void)
{
    return zend_hash_str_find(php_stream_get_url_stream_wrappers_hash_global(), ZEND_STRL("php"));
}

static bool hook_wrapper(void)
{
    engine_wrapper = Z_PTR_P(registered_wrapper());
    wrapper = *engine_wrapper;
    wrapper_functions = *engine_wrapper->wops;
    wrapper_functions.stream_opener = open_stream;
    wrapper.wops = &wrapper_functions;
    Z_PTR_P(registered_wrapper()) = &wrapper;
    return true;
}

static void unhook_wrapper(void)
{
    zval *registered = registered_wrapper();
    if (registered) {
        Z_PTR_P(registered) = (void *)engine_wrapper;
    }
}

const php_scope_feature php_scope_input_stream_feature = {
    .startup = hook_wrapper,
    .shutdown = unhook_wrapper,
};
