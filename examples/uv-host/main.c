#include "host.h"

#include <stdlib.h>

static void on_interrupt(uv_signal_t *interrupt, int number)
{
    (void)number;
    uv_close((uv_handle_t *)interrupt, NULL);
    server_stop();
}

int main(int argc, char **argv)
{
    const char *port_text = argc > 1 ? argv[1] : "8080";
    const char *ip = argc > 2 ? argv[2] : "127.0.0.1";
    char *end = NULL;
    long port = strtol(port_text, &end, 10);
    struct sockaddr_in address;
    if (argc > 3 || end == port_text || *end || port < 0 || port > UINT16_MAX ||
        uv_ip4_addr(ip, (int)port, &address) < 0) {
        fputs("usage: uv-host [port, 0 for any [IPv4 address]]\n", stderr);
        return EXIT_FAILURE;
    }

    /* A write to a client that has left must fail, not end the process. */
    signal(SIGPIPE, SIG_IGN);
    uv_signal_t interrupt;
    check_uv(uv_signal_init(uv_default_loop(), &interrupt), "watch signals");
    check_uv(uv_signal_start(&interrupt, on_interrupt, SIGINT), "watch signals");
    context_open();
    app_open();
    printf("listening on http://%s:%d\n", ip, server_start(&address));
    fflush(stdout);

    uv_run(uv_default_loop(), UV_RUN_DEFAULT);

    app_close();
    context_close();
    check_uv(uv_loop_close(uv_default_loop()), "close the loop");
    return EXIT_SUCCESS;
}
