/* An HTTP server on libuv in which every request has a scope. Read context.c and app.c first. */
#ifndef HOST_H
#define HOST_H

#include <scope/threads.h>
#include <uv.h>

enum { MAX_PATH_SIZE = 128, MAX_LOG_SIZE = 1024 };

typedef struct connection connection_t;

/* ---- context.c: the runtime and its two slots ---- */

typedef struct request {
    unsigned long id;
    connection_t *connection;
    char path[MAX_PATH_SIZE];
    size_t log_size;
    char log[MAX_LOG_SIZE];
} request_t;

extern scope_runtime_t runtime;
/* Stands for a global of some old library that serves one request at a time. */
extern char legacy_path[MAX_PATH_SIZE];

void context_open(void);
void context_close(void);
/* Both work on a pool thread too, inside scope_snapshot_run(). */
request_t *current_request(void);
/* Adds a line to the current request's log, under its id. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These end the process on failure. */
void check(scope_status_t status);
void check_uv(int result, const char *action);
void *allocate(size_t size);

/* ---- app.c: what a request does ---- */

void app_open(void);
void app_close(void);
/* Runs in the request's scope. It or one of its callbacks must call server_reply(). */
void app_handle(const char *path);

/* ---- server.c: connections and HTTP ---- */

/* Returns the port, which the system picks if `address` names port 0. */
int server_start(const struct sockaddr_in *address);
/* Lets the requests that are being handled finish, and closes everything else. */
void server_stop(void);
/* Answers the current request with its log. */
void server_reply(void);

#endif
