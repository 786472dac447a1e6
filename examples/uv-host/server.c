/* Connections and HTTP. A connection holds a scope from a request's first byte until its answer is
 * written, and reads nothing more while that request is being handled. */
#include "host.h"

#include <llhttp.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REQUEST_SIZE = 16384, INPUT_SIZE = 4096, HEAD_SIZE = 256 };

struct connection {
    uv_tcp_t socket; /* first, so that libuv's pointer is the connection's */
    uv_write_t write;
    uv_shutdown_t shutdown;
    llhttp_t parser;
    scope_t *scope;
    size_t request_size;
    bool has_headers;
    bool is_handling;
    bool is_last; /* no further request will be answered */
    char path[MAX_PATH_SIZE];
    char head[HEAD_SIZE];
    char input[INPUT_SIZE];
    const char *unparsed;
    const char *input_end;
};

static uv_tcp_t listener;

static void parse(connection_t *connection);

static void release_scope(connection_t *connection)
{
    if (connection->scope) {
        check(scope_release(connection->scope));
        connection->scope = NULL;
    }
}

static void on_closed(uv_handle_t *socket)
{
    release_scope((connection_t *)socket);
    free(socket);
}

static void close_connection(connection_t *connection)
{
    if (!uv_is_closing((uv_handle_t *)connection)) {
        uv_close((uv_handle_t *)connection, on_closed);
    }
}

/* ---- Reading ---- */

static void lend_input(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    *buffer = uv_buf_init(((connection_t *)socket)->input, INPUT_SIZE);
}

static void on_input(uv_stream_t *socket, ssize_t size, const uv_buf_t *buffer)
{
    connection_t *connection = (connection_t *)socket;
    if (size < 0) {
        close_connection(connection);
    } else if (!connection->is_last) {
        connection->unparsed = buffer->base;
        connection->input_end = buffer->base + size;
        parse(connection);
    }
}

static int on_message_begin(llhttp_t *parser)
{
    connection_t *connection = parser->data;
    connection->path[0] = '\0';
    check(scope_new(&runtime, &connection->scope));
    return HPE_OK;
}

static int on_url(llhttp_t *parser, const char *part, size_t size)
{
    char *path = ((connection_t *)parser->data)->path;
    if (strlen(path) + size >= MAX_PATH_SIZE) {
        return HPE_USER;
    }
    strncat(path, part, size);
    return HPE_OK;
}

static int on_headers_complete(llhttp_t *parser)
{
    ((connection_t *)parser->data)->has_headers = true;
    return parser->content_length > MAX_REQUEST_SIZE ? -1 : HPE_OK;
}

static int on_message_complete(llhttp_t *parser)
{
    ((connection_t *)parser->data)->is_last = parser->upgrade || !llhttp_should_keep_alive(parser);
    return HPE_PAUSED;
}

/* ---- Answering ---- */

static void on_written(uv_write_t *write, int status)
{
    connection_t *connection = (connection_t *)write->handle;
    release_scope(connection);
    if (status < 0 || uv_read_start(write->handle, lend_input, on_input) < 0) {
        close_connection(connection);
    } else if (connection->is_last) {
        /* Closing with input unread would reset the connection, and could lose the answer. */
        uv_shutdown(&connection->shutdown, write->handle, NULL);
    } else {
        connection->request_size = 0;
        connection->has_headers = false;
        llhttp_resume(&connection->parser);
        parse(connection);
    }
}

static void answer(connection_t *connection, const char *status, char *body, size_t size)
{
    int head_size = snprintf(connection->head, sizeof(connection->head),
                             "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
                             "X-Content-Type-Options: nosniff\r\nConnection: %s\r\n\r\n",
                             status, size, connection->is_last ? "close" : "keep-alive");
    uv_buf_t parts[] = {uv_buf_init(connection->head, head_size), uv_buf_init(body, size)};
    unsigned count = size && connection->parser.method != HTTP_HEAD ? 2 : 1;
    if (uv_write(&connection->write, (uv_stream_t *)connection, parts, count, on_written) < 0 ||
        uv_is_closing((uv_handle_t *)&listener)) {
        close_connection(connection);
    }
}

void server_reply(void)
{
    request_t *request = current_request();
    request->connection->is_handling = false;
    answer(request->connection, "200 OK", request->log, request->log_size);
}

static void handle(connection_t *connection)
{
    scope_frame_t frame;
    connection->is_handling = true;
    check(scope_enter(&runtime, connection->scope, &frame));
    current_request()->connection = connection;
    app_handle(connection->path);
    check(scope_leave(&runtime, &frame));
}

/* NULL if nothing is wrong so far. */
static const char *refusal(const connection_t *connection, llhttp_errno_t result)
{
    if (result == HPE_USER) {
        return "414 URI Too Long";
    }
    if (result == HPE_CB_HEADERS_COMPLETE || connection->request_size > MAX_REQUEST_SIZE) {
        return connection->has_headers ? "413 Content Too Large"
                                       : "431 Request Header Fields Too Large";
    }
    return result == HPE_OK || result == HPE_PAUSED ? NULL : "400 Bad Request";
}

static void parse(connection_t *connection)
{
    const char *start = connection->unparsed;
    llhttp_t *parser = &connection->parser;
    llhttp_errno_t result = llhttp_execute(parser, start, connection->input_end - start);
    connection->unparsed =
        result == HPE_PAUSED ? llhttp_get_error_pos(parser) : connection->input_end;
    connection->request_size += connection->unparsed - start;

    const char *status = refusal(connection, result);
    if (status) {
        uv_read_stop((uv_stream_t *)connection);
        connection->is_last = true;
        answer(connection, status, NULL, 0);
    } else if (result == HPE_PAUSED) {
        uv_read_stop((uv_stream_t *)connection);
        handle(connection);
    }
}

/* ---- Listening ---- */

static void on_connection(uv_stream_t *server, int status)
{
    static const llhttp_settings_t callbacks = {
        .on_message_begin = on_message_begin,
        .on_url = on_url,
        .on_headers_complete = on_headers_complete,
        .on_message_complete = on_message_complete,
    };
    if (status < 0) {
        fprintf(stderr, "uv-host: cannot accept: %s\n", uv_strerror(status));
        return;
    }
    connection_t *connection = allocate(sizeof(*connection));
    llhttp_init(&connection->parser, HTTP_REQUEST, &callbacks);
    connection->parser.data = connection;
    uv_tcp_init(server->loop, &connection->socket);
    uv_tcp_nodelay(&connection->socket, true);
    if (uv_accept(server, (uv_stream_t *)connection) < 0 ||
        uv_read_start((uv_stream_t *)connection, lend_input, on_input) < 0) {
        close_connection(connection);
    }
}

int server_start(const struct sockaddr_in *address)
{
    struct sockaddr_in bound;
    int size = sizeof(bound);
    uv_tcp_init(uv_default_loop(), &listener);
    check_uv(uv_tcp_bind(&listener, (const struct sockaddr *)address, 0), "bind");
    check_uv(uv_listen((uv_stream_t *)&listener, SOMAXCONN, on_connection), "listen");
    check_uv(uv_tcp_getsockname(&listener, (struct sockaddr *)&bound, &size), "read the port");
    return ntohs(bound.sin_port);
}

static void close_unless_handling(uv_handle_t *handle, void *argument)
{
    (void)argument;
    if (handle->type == UV_TCP && !uv_is_closing(handle) &&
        !((connection_t *)handle)->is_handling) {
        close_connection((connection_t *)handle);
    }
}

void server_stop(void)
{
    uv_close((uv_handle_t *)&listener, NULL);
    uv_walk(uv_default_loop(), close_unless_handling, NULL);
}
