/* php://output writes to whichever request is current. A filter or an XMLWriter holds bytes back
 * until it is freed, and another request may be the one that drops it. */
#include "sapi.h"

typedef struct output_stream {
    zend_ulong user; /* the request that opened it or last wrote to it; 0 for the server */
} output_stream;

static zend_ulong current_user(void)
{
    return php_scope_current_request ? php_scope_current_request->number : 0;
}

/* A script writes by calling a function, and drops by an instruction. */
static bool is_being_dropped(void)
{
    const zend_execute_data *frame = EG(current_execute_data);
    return frame && frame->func && ZEND_USER_CODE(frame->func->type);
}

static ssize_t write_output(php_stream *stream, const char *bytes, size_t length)
{
    output_stream *output = stream->abstract;
    if (EXPECTED(output->user == current_user()) || !is_being_dropped()) {
        output->user = current_user();
        php_output_write(bytes, length);
    }
    return (ssize_t)length;
}

static ssize_t refuse_read(php_stream *stream,
                           char *buffer, /* NOLINT(readability-non-const-parameter) */
                           size_t length)
{
    (void)buffer, (void)length;
    stream->eof = true;
    return -1;
}

static int close_output(php_stream *stream, int close_handle)
{
    (void)close_handle;
    efree(stream->abstract);
    return 0;
}

static const php_stream_ops output_functions = {
    .write = write_output,
    .read = refuse_read,
    .close = close_output,
    .label = "Output",
};

void php_scope_adopt_output_stream(php_stream *stream)
{
    output_stream *output = emalloc(sizeof(*output));
    output->user = current_user();
    stream->ops = &output_functions;
    stream->abstract = output;
}
