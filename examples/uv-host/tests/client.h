/* Starts the server on a free loopback port, and talks to it over blocking sockets. */
#ifndef CLIENT_H
#define CLIENT_H

#include "check.h"

#include <llhttp.h>

enum { BODY_SIZE = 1024, CLIENT_INPUT_SIZE = 2048 };

typedef struct client {
    llhttp_t parser;
    int socket;
    bool expects_no_body;
    char body[BODY_SIZE];
    char input[CLIENT_INPUT_SIZE];
    const char *unparsed;
    const char *input_end;
} client_t;

extern const char *server_program;

int start_server(void **unused);
/* Sends SIGINT, and checks for a clean exit with no scope left. */
int stop_server(void **unused);

void client_open(client_t *client);
void client_send(const client_t *client, const char *text);
/* Returns the status of the next answer and fills `body`, or returns 0 at the end of the stream. */
int client_receive(client_t *client);
void client_close(const client_t *client);

#endif
