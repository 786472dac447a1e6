/* Usage: test_uv_host <server program> */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

enum { CONNECTIONS = 500, REQUESTS = 100000, PATH_SIZE = 32, OVERSIZE = 40000 };

static client_t clients[CONNECTIONS];
static client_t *const client = clients;

static void send_get(const client_t *to, const char *path)
{
    char request[BODY_SIZE];
    snprintf(request, sizeof(request), "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path);
    client_send(to, request);
}

/* Checks that every step saw this request's path and one id, and returns the id. */
static unsigned long receive_own_answer(client_t *from, const char *path)
{
    char reversed[PATH_SIZE] = "";
    char expected[BODY_SIZE];
    for (size_t i = 0, size = strlen(path); i < size; i++) {
        reversed[i] = path[size - 1 - i];
    }
    assert_int_equal(client_receive(from), 200);
    unsigned long id = strtoul(from->body + 1, NULL, 10);
    snprintf(expected, sizeof(expected),
             "[%lu] %s started\n[%lu] %s waited\n[%lu] %s read hello from a file\n"
             "[%lu] %s worked out %s\n",
             id, path, id, path, id, path, id, path, reversed);
    assert_string_equal(from->body, expected);
    return id;
}

/* Not counting the scope of the request that asks. */
static void await_scopes(long expected)
{
    client_t observer;
    client_open(&observer);
    long alive = -1;
    for (time_t limit = time(NULL) + 60; alive != expected && time(NULL) < limit;) {
        send_get(&observer, "/scopes");
        assert_int_equal(client_receive(&observer), 200);
        alive = strtol(observer.body + strcspn(observer.body, " "), NULL, 10) - 1;
    }
    client_close(&observer);
    assert_int_equal(alive, expected);
}

TEST(no_request_sees_another_under_load)
{
    static bool is_id_taken[REQUESTS + 1];
    static char paths[CONNECTIONS][PATH_SIZE];
    for (int i = 0; i < CONNECTIONS; i++) {
        client_open(&clients[i]);
    }
    /* Each connection asks again as soon as it is answered, so all of them always overlap. */
    for (int number = 0; number < REQUESTS + CONNECTIONS; number++) {
        int i = number % CONNECTIONS;
        if (number >= CONNECTIONS) {
            unsigned long id = receive_own_answer(&clients[i], paths[i]);
            assert_in_range(id, 1, REQUESTS);
            assert_false(is_id_taken[id]);
            is_id_taken[id] = true;
        }
        if (number < REQUESTS) {
            snprintf(paths[i], PATH_SIZE, "/user/%d", number);
            send_get(&clients[i], paths[i]);
        } else {
            client_close(&clients[i]);
        }
    }
    await_scopes(0);
}

TEST(a_pool_worker_and_its_completion_see_their_request)
{
    enum { ROUNDS = 10 };
    char path[PATH_SIZE];
    char expected[BODY_SIZE];
    for (int i = 0; i < CONNECTIONS; i++) {
        client_open(&clients[i]);
    }
    for (int first = 0; first < ROUNDS * CONNECTIONS; first += CONNECTIONS) {
        for (int i = 0; i < CONNECTIONS; i++) {
            snprintf(path, sizeof(path), "/work/%d", first + i);
            send_get(&clients[i], path);
        }
        for (int i = 0; i < CONNECTIONS; i++) {
            assert_int_equal(client_receive(&clients[i]), 200);
            unsigned long id = strtoul(clients[i].body + 1, NULL, 10);
            snprintf(path, sizeof(path), "/work/%d", first + i);
            snprintf(expected, sizeof(expected),
                     "[%lu] %s started\n[%lu] %s worked on the pool\n[%lu] %s completed\n", id,
                     path, id, path, id, path);
            assert_string_equal(clients[i].body, expected);
        }
    }
    for (int i = 0; i < CONNECTIONS; i++) {
        client_close(&clients[i]);
    }
    await_scopes(0);
}

TEST(pipelined_requests_are_answered_in_order)
{
    client_open(client);
    client_send(client, "GET /a HTTP/1.1\r\n\r\n"
                        "POST /b HTTP/1.1\r\ncontent-LENGTH: 2\r\n\r\nhi"
                        "HEAD /c HTTP/1.1\r\n\r\n"
                        "GET /d HTTP/1.1\r\nConnection: close\r\n\r\n"
                        "GET /unanswered HTTP/1.1\r\n\r\n");
    receive_own_answer(client, "/a");
    receive_own_answer(client, "/b");
    client->expects_no_body = true;
    assert_int_equal(client_receive(client), 200);
    client->expects_no_body = false;
    receive_own_answer(client, "/d");
    assert_int_equal(client_receive(client), 0);
    client_close(client);
}

TEST(a_request_may_come_in_pieces_and_be_the_last_input)
{
    client_open(client);
    client_send(client, "GET /pie");
    await_scopes(1);
    client_send(client, "ces HTTP/1.1\r\n\r\n");
    shutdown(client->socket, SHUT_WR);
    receive_own_answer(client, "/pieces");
    assert_int_equal(client_receive(client), 0);
    client_close(client);
}

static void assert_refused(const char *start, size_t padding_size, int status)
{
    static char padding[OVERSIZE + 1];
    memset(padding, 'a', OVERSIZE);
    client_open(client);
    client_send(client, start);
    client_send(client, padding + OVERSIZE - padding_size);
    assert_int_equal(client_receive(client), status);
    assert_int_equal(client_receive(client), 0);
    await_scopes(0);
    client_close(client);
}

TEST(malformed_requests_get_400)
{
    assert_refused("\x01\x02 nonsense\r\n\r\n", 0, 400);
    assert_refused("GET / HTTP/9\r\n\r\n", 0, 400);
    assert_refused("GET / HTTP/1.1\r\nBad Name: x\r\n\r\n", 0, 400);
    assert_refused("POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 0, 400);
    assert_refused("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 0, 400);
}

TEST(oversized_requests_get_4xx)
{
    assert_refused("GET /", OVERSIZE, 414);
    assert_refused("GET / HTTP/1.1\r\nCookie: ", OVERSIZE, 431);
    assert_refused("POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n", 0, 413);
    assert_refused("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nfffff\r\n", OVERSIZE, 413);
}

TEST(a_client_that_leaves_while_sending_frees_its_scope)
{
    client_open(&clients[0]);
    client_open(&clients[1]);
    client_send(&clients[0], "GET /gone HTTP/1.1\r\nHo");
    client_send(&clients[1], "POST /gone HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf");
    await_scopes(2);
    client_close(&clients[0]);
    client_close(&clients[1]);
    await_scopes(0);
}

/* Leaves each connection with requests that are being handled, or are about to be. */
static void make_busy(int count)
{
    for (int i = 0; i < count; i++) {
        client_open(&clients[i]);
        client_send(&clients[i], "GET /busy HTTP/1.1\r\n");
    }
    await_scopes(count);
    for (int i = 0; i < count; i++) {
        client_send(&clients[i], "\r\nGET /next HTTP/1.1\r\n\r\nGET /half");
    }
}

TEST(a_client_that_leaves_before_its_answer_frees_its_scope)
{
    const struct linger reset = {.l_onoff = 1};
    make_busy(100);
    for (int i = 0; i < 100; i++) {
        if (i % 2) {
            setsockopt(clients[i].socket, SOL_SOCKET, SO_LINGER, &reset, sizeof(reset));
        }
        client_close(&clients[i]);
    }
    await_scopes(0);
}

TEST(an_interrupt_among_requests_leaks_nothing)
{
    client_t idle;
    client_open(&idle);
    make_busy(100);
    stop_server(NULL);
    assert_int_equal(client_receive(&idle), 0);
    client_close(&idle);
    for (int i = 0; i < 100; i++) {
        client_close(&clients[i]);
    }
}

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, start_server, stop_server)

int main(int argc, char **argv)
{
    server_program = argv[argc - 1];
    const struct CMUnitTest tests[] = {
        SERVER_TEST(no_request_sees_another_under_load),
        SERVER_TEST(a_pool_worker_and_its_completion_see_their_request),
        SERVER_TEST(pipelined_requests_are_answered_in_order),
        SERVER_TEST(a_request_may_come_in_pieces_and_be_the_last_input),
        SERVER_TEST(malformed_requests_get_400),
        SERVER_TEST(oversized_requests_get_4xx),
        SERVER_TEST(a_client_that_leaves_while_sending_frees_its_scope),
        SERVER_TEST(a_client_that_leaves_before_its_answer_frees_its_scope),
        SERVER_TEST(an_interrupt_among_requests_leaks_nothing),
    };
    return argc == 2 ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
