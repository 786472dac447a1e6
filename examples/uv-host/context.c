/* Per-request state: a local slot for the logger, and a swapped slot for a legacy global. */
#include "host.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

scope_runtime_t runtime;
char legacy_path[MAX_PATH_SIZE];

static scope_registry_t *registry;
static scope_key_t request_key;

static bool number_request(void *state, void *context)
{
    static unsigned long last_id;
    (void)context;
    ((request_t *)state)->id = ++last_id;
    return true;
}

static void swap_legacy_path(void *out, void *in, void *context)
{
    (void)context;
    memcpy(out, legacy_path, sizeof(legacy_path));
    memcpy(legacy_path, in, sizeof(legacy_path));
}

void context_open(void)
{
    const scope_slot_t request_slot = {
        .struct_size = sizeof(scope_slot_t),
        .name = "request",
        .kind = SCOPE_SLOT_LOCAL,
        .state_size = sizeof(request_t),
        .init = number_request,
        /* The loop leaves a request alone while the pool works for it, so it needs no lock. */
        .crossing = SCOPE_CROSSING_SHARED,
    };
    /* The global is the whole process's, so this one stays on the loop's thread. */
    const scope_slot_t legacy_slot = {
        .struct_size = sizeof(scope_slot_t),
        .name = "legacy path",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = sizeof(legacy_path),
        .swap = swap_legacy_path,
    };
    scope_key_t legacy_key = 0;
    check(scope_registry_new(NULL, &registry));
    check(scope_registry_add(registry, &request_slot, &request_key));
    check(scope_registry_add(registry, &legacy_slot, &legacy_key));
    check(scope_runtime_init(&runtime, registry, NULL));
    scope_thread_set_runtime(&runtime);
}

void context_close(void)
{
    scope_thread_set_runtime(NULL);
    check(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
}

request_t *current_request(void)
{
    void *request = NULL;
    check(scope_get(scope_current(scope_thread_runtime()), request_key, &request));
    return request;
}

void log_line(const char *format, ...)
{
    char line[MAX_LOG_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof(line), format, arguments);
    va_end(arguments);

    request_t *request = current_request();
    char *end = request->log + request->log_size;
    snprintf(end, sizeof(request->log) - request->log_size, "[%lu] %s\n", request->id, line);
    request->log_size += strlen(end);
}

void check(scope_status_t status)
{
    if (status != SCOPE_OK) {
        fprintf(stderr, "uv-host: %s\n", scope_status_message(status));
        exit(EXIT_FAILURE);
    }
}

void check_uv(int result, const char *action)
{
    if (result < 0) {
        fprintf(stderr, "uv-host: cannot %s: %s\n", action, uv_strerror(result));
        exit(EXIT_FAILURE);
    }
}

void *allocate(size_t size)
{
    void *block = calloc(1, size);
    check(block ? SCOPE_OK : SCOPE_ERROR_NO_MEMORY);
    return block;
}
