#include "client.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE_SIZE = 128, PATIENCE_SECONDS = 60, SERVER_LIFE_SECONDS = 280 };

const char *server_program;
static pid_t server;
static FILE *server_output;
static uint16_t port;

int start_server(void **unused)
{
    (void)unused;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    server = fork();
    assert_true(server >= 0);
    if (server == 0) {
        /* The alarm outlasts exec, so the server ends even if the test dies. */
        alarm(SERVER_LIFE_SECONDS);
        dup2(ends[1], STDOUT_FILENO);
        execl(server_program, server_program, "0", NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    server_output = fdopen(ends[0], "r");

    static const char banner[] = "listening on http://127.0.0.1:";
    char line[LINE_SIZE];
    assert_non_null(fgets(line, sizeof(line), server_output));
    assert_memory_equal(line, banner, strlen(banner));
    port = (uint16_t)strtoul(line + strlen(banner), NULL, 10);
    return 0;
}

int stop_server(void **unused)
{
    (void)unused;
    if (server) {
        char line[LINE_SIZE] = "";
        int status = -1;
        kill(server, SIGINT);
        waitpid(server, &status, 0);
        server = 0;
        assert_non_null(fgets(line, sizeof(line), server_output));
        fclose(server_output);
        assert_string_equal(line, "stopped with 0 scopes alive\n");
        assert_int_equal(status, 0);
    }
    return 0;
}

static int on_headers_complete(llhttp_t *parser)
{
    return ((client_t *)parser->data)->expects_no_body;
}

static int on_body(llhttp_t *parser, const char *part, size_t size)
{
    char *body = ((client_t *)parser->data)->body;
    assert_true(strlen(body) + size < BODY_SIZE);
    strncat(body, part, size);
    return HPE_OK;
}

static int on_message_complete(llhttp_t *parser)
{
    (void)parser;
    return HPE_PAUSED;
}

void client_open(client_t *client)
{
    static const llhttp_settings_t callbacks = {.on_headers_complete = on_headers_complete,
                                                .on_body = on_body,
                                                .on_message_complete = on_message_complete};
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    const int on = 1;
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    *client = (client_t){.socket = socket(AF_INET, SOCK_STREAM, 0)};
    llhttp_init(&client->parser, HTTP_RESPONSE, &callbacks);
    client->parser.data = client;
    setsockopt(client->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    setsockopt(client->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    assert_int_equal(connect(client->socket, (struct sockaddr *)&address, sizeof(address)), 0);
}

void client_send(const client_t *client, const char *text)
{
    assert_int_equal(send(client->socket, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

int client_receive(client_t *client)
{
    llhttp_errno_t result = HPE_OK;
    client->body[0] = '\0';
    llhttp_reset(&client->parser);
    while (result == HPE_OK) {
        if (client->unparsed == client->input_end) {
            ssize_t size = recv(client->socket, client->input, sizeof(client->input), 0);
            assert_true(size >= 0);
            if (size <= 0) {
                return 0;
            }
            client->unparsed = client->input;
            client->input_end = client->input + size;
        }
        result =
            llhttp_execute(&client->parser, client->unparsed, client->input_end - client->unparsed);
        client->unparsed =
            result == HPE_OK ? client->input_end : llhttp_get_error_pos(&client->parser);
    }
    assert_string_equal(llhttp_errno_name(result), "HPE_PAUSED");
    return client->parser.status_code;
}

void client_close(const client_t *client)
{
    close(client->socket);
}
