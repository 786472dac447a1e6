/* The SAPI's output and header hooks, for the current request. */
#include "sapi.h"

#include "../client/delivery.h"
#include "../client/safe_points.h"

#include "php_streams.h"
#include "streams/php_stream_plain_wrapper.h"

enum { STATUS_OK = 200, STATUS_NOT_MODIFIED = 304 };

static sapi_module_struct engine;
static zif_handler engine_ob_flush;
static int (*engine_set_file_option)(php_stream *stream, int option, int value, void *parameter);

static PHP_SCOPE_PER_THREAD zend_array *last_lines;
#define last_lines PHP_SCOPE_THREAD_COPY(last_lines)

static zend_string *pinned_value(int setting)
{
    zend_string *value = php_scope_pinned_entries[setting]->value;
    return value ? value : ZSTR_EMPTY_ALLOC();
}

/* It is nearly always a plain number, which needs none of the slow parser. */
static zend_long buffer_size(void)
{
    zend_string *setting = pinned_value(PHP_SCOPE_OUTPUT_BUFFERING);
    zend_ulong digits = 0;
    return ZEND_HANDLE_NUMERIC(setting, digits)
               ? (zend_long)digits
               : zend_ini_parse_quantity_warn(
                     setting, php_scope_pinned_entries[PHP_SCOPE_OUTPUT_BUFFERING]->name);
}

void php_scope_start_output(void)
{
    if (PG(expose_php) && !SG(headers_sent)) {
        static const char line[] = SAPI_PHP_VERSION_HEADER;
        sapi_header_struct header = {memcpy(emalloc(sizeof(line)), line, sizeof(line)),
                                     sizeof(line) - 1};
        zend_llist_add_element(&SG(sapi_headers).headers, &header);
    }
    zend_long size = buffer_size();
    if (PG(output_handler) && PG(output_handler)[0]) {
        zval name;
        ZVAL_STRING(&name, PG(output_handler));
        php_output_start_user(&name, 0, PHP_OUTPUT_HANDLER_STDFLAGS);
        zval_ptr_dtor(&name);
    } else if (size) {
        php_scope_start_default_buffer(size > 1 ? size : 0);
    } else if (php_scope_is_on(pinned_value(PHP_SCOPE_IMPLICIT_FLUSH))) {
        php_output_set_implicit_flush(true);
    }
}

static size_t write_output(const char *bytes, size_t length)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        return engine.ub_write(bytes, length);
    }
    if (UNEXPECTED(php_scope_is_boot(request))) {
        request->hooks->write(bytes, length);
    } else if (UNEXPECTED(request->finish >= PHP_SCOPE_FINISH_IS_DUE)) {
        php_scope_deliver_if_due(request);
    } else if (EXPECTED(!request->client_is_gone)) {
        php_scope_send(request, bytes, length);
    }
    return length;
}

bool php_scope_finish_response(void)
{
    php_scope_request *request = php_scope_current_request;
    /* php_output_lock_error() is fatal inside an output handler. */
    if (!request || !request->exchange || request->finish || request->is_muted || OG(running)) {
        return false;
    }
    request->finish = PHP_SCOPE_ENDING_BUFFERS;
    /* One at a time: other fibers may run while each is written. */
    while (OG(active) && !OG(running) && !php_scope_is_flushing_buffer() && !EG(exception)) {
        OG(active)->flags |= PHP_OUTPUT_HANDLER_REMOVABLE;
        php_output_end();
    }
    if (OG(active) || EG(exception)) {
        request->finish = PHP_SCOPE_UNFINISHED;
        return false;
    }
    sapi_send_headers();
    request->finish = PHP_SCOPE_FINISH_IS_DUE;
    php_scope_flush(request);
    return true;
}

static void flush_output(void *server_context)
{
    php_scope_request *request = php_scope_current_request;
    if (request) {
        sapi_send_headers();
        php_scope_flush(request);
    } else if (engine.flush) {
        engine.flush(server_context);
    }
}

/* Its output cannot be delivered until the buffer is back on the stack. */
static ZEND_NAMED_FUNCTION(wrap_ob_flush)
{
    engine_ob_flush(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (php_scope_current_request) {
        php_scope_deliver_if_due(php_scope_current_request);
    }
}

/* As text, these would put the request's input into an HTML page unescaped. */
#define DEFINE_PAGE(name)                                                                          \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        sapi_module.phpinfo_as_text = engine.phpinfo_as_text && !php_scope_current_request;        \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        sapi_module.phpinfo_as_text = engine.phpinfo_as_text;                                      \
    }
DEFINE_PAGE(phpinfo)
DEFINE_PAGE(phpcredits)

static int keep_header(sapi_header_struct *header, sapi_header_op_enum operation,
                       sapi_headers_struct *headers)
{
    return php_scope_current_request || !engine.header_handler
               ? SAPI_HEADER_ADD
               : engine.header_handler(header, operation, headers);
}

static bool has_name(const sapi_header_struct *header, const char *name, size_t length)
{
    return header->header_len > length && header->header[length - 1] == ':' &&
           strncasecmp(header->header, name, length) == 0;
}

/* As a web server reads it from what php-fpm sends. */
static int find_status(sapi_headers_struct *headers)
{
    int status = headers->http_response_code;
    const char *line = headers->http_status_line ? strchr(headers->http_status_line, ' ') : NULL;
    if (line && status != STATUS_OK) {
        return (int)strtol(line, NULL, 10);
    }
    for (zend_llist_element *item = headers->headers.head; item; item = item->next) {
        const sapi_header_struct *header = (sapi_header_struct *)item->data;
        if (has_name(header, ZEND_STRL("Status:"))) {
            long given = strtol(header->header + strlen("Status:"), NULL, 10);
            return given > 0 && given <= INT_MAX ? (int)given : status;
        }
    }
    return status;
}

static bool is_for_client(const sapi_header_struct *header, int status)
{
    return header->header_len && !has_name(header, ZEND_STRL("Status:")) &&
           !(status == STATUS_NOT_MODIFIED && has_name(header, ZEND_STRL("Content-Type:")));
}

static void forget_lines(void)
{
    php_scope_release_array(&last_lines);
}

static zend_array *list_lines(const sapi_headers_struct *headers)
{
    zend_array *lines = zend_new_array(headers->headers.count);
    zend_hash_real_init_packed(lines);
    ZEND_HASH_FILL_PACKED (lines) {
        for (zend_llist_element *item = headers->headers.head; item; item = item->next) {
            const sapi_header_struct *header = (sapi_header_struct *)item->data;
            if (is_for_client(header, headers->http_response_code)) {
                ZEND_HASH_FILL_SET_STR(zend_string_init(header->header, header->header_len, false));
                ZEND_HASH_FILL_NEXT();
            }
        }
    }
    ZEND_HASH_FILL_END();
    return lines;
}

static bool has_lines(const sapi_headers_struct *headers, const zend_array *lines)
{
    const zval *line = lines->arPacked;
    const zval *end = line + zend_hash_num_elements(lines);
    for (zend_llist_element *item = headers->headers.head; item; item = item->next, line++) {
        const sapi_header_struct *header = (sapi_header_struct *)item->data;
        if (line == end ||
            !zend_string_equals_cstr(Z_STR_P(line), header->header, header->header_len)) {
            return false;
        }
    }
    return line == end && headers->http_response_code != STATUS_NOT_MODIFIED;
}

/* Responses often have the same headers as the one before. They then get the same array, which
 * lets an Exchange see that at once. */
static zend_array *share_lines(const sapi_headers_struct *headers)
{
    if (!last_lines || !has_lines(headers, last_lines)) {
        zend_array *lines = list_lines(headers);
        forget_lines();
        last_lines = lines;
    }
    GC_ADDREF(last_lines);
    return last_lines;
}

static int send_headers(sapi_headers_struct *headers)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        return engine.send_headers ? engine.send_headers(headers) : SAPI_HEADER_DO_SEND;
    }
    /* A header callback that prints has PHP send them twice. */
    if (request->status) {
        return SAPI_HEADER_SENT_SUCCESSFULLY;
    }
    int status = find_status(headers);
    request->status = status ? status : STATUS_OK;
    request->headers = share_lines(headers);
    return SAPI_HEADER_SENT_SUCCESSFULLY;
}

/* readfile() and its like would map a whole file and print it at once, into any output buffer. */
static int set_file_option(php_stream *stream, int option, int value, void *parameter)
{
    if (option == PHP_STREAM_OPTION_MMAP_API && value == PHP_STREAM_MMAP_SUPPORTED &&
        php_scope_current_request) {
        return PHP_STREAM_OPTION_RETURN_NOTIMPL;
    }
    return engine_set_file_option(stream, option, value, parameter);
}

static bool hook_output(void)
{
    engine = sapi_module;
    sapi_module.ub_write = write_output;
    sapi_module.flush = flush_output;
    sapi_module.header_handler = keep_header;
    sapi_module.send_headers = send_headers;
    engine_set_file_option = php_stream_stdio_ops.set_option;
    php_stream_stdio_ops.set_option = set_file_option;
    php_scope_wrap(NULL, "ob_flush", wrap_ob_flush, &engine_ob_flush);
    php_scope_wrap(NULL, "phpinfo", wrap_phpinfo, &engine_phpinfo);
    php_scope_wrap(NULL, "phpcredits", wrap_phpcredits, &engine_phpcredits);
    return true;
}

static void unhook_output(void)
{
    sapi_module.ub_write = engine.ub_write;
    sapi_module.flush = engine.flush;
    sapi_module.header_handler = engine.header_handler;
    sapi_module.send_headers = engine.send_headers;
    php_stream_stdio_ops.set_option = engine_set_file_option;
}

static void forget_responses(void)
{
    forget_lines();
    php_scope_drop_spare_buffer();
}

const php_scope_feature php_scope_response_feature = {
    .startup = hook_output,
    .post_deactivate = forget_responses,
    .shutdown = unhook_output,
};
