/* A request waits for a timer, a file and the thread pool. Nothing passes the request along: each
 * callback is a member of the scope that queued it, and work on the pool runs in a snapshot. */
#include "host.h"

#include <stdlib.h>
#include <string.h>

enum { DELAY_MS = 1 };

typedef struct task task_t;
struct task {
    union { /* first, so that libuv's pointer is the task's */
        uv_timer_t timer;
        uv_fs_t read;
        uv_work_t work;
    };
    scope_member_t member;
    scope_snapshot_t *snapshot;
    void (*then)(task_t *task);
    char text[MAX_PATH_SIZE];
};

static uv_file greeting;

/* The membership keeps the scope alive for as long as the callback is queued. */
static task_t *task_new(void (*then)(task_t *task))
{
    task_t *task = allocate(sizeof(*task));
    task->then = then;
    scope_member_join(&task->member, scope_current(&runtime));
    return task;
}

static void task_run(task_t *task)
{
    check(scope_resume(&runtime, &task->member));
    task->then(task);
    check(scope_suspend(&runtime, &task->member));
    check(scope_member_leave(&task->member));
}

/* ---- libuv's callbacks, which the loop calls in the root scope ---- */

static void on_timer_closed(uv_handle_t *timer)
{
    free(timer);
}

static void on_timer(uv_timer_t *timer)
{
    task_run((task_t *)timer);
    uv_close((uv_handle_t *)timer, on_timer_closed);
}

static void on_read(uv_fs_t *read)
{
    task_run((task_t *)read);
    uv_fs_req_cleanup(read);
    free(read);
}

static void on_work_done(uv_work_t *work, int status)
{
    check_uv(status, "work");
    task_run((task_t *)work);
    free(work);
}

/* Work that touches only what its task carries needs no scope. */
static void reverse_text(uv_work_t *work)
{
    char *text = ((task_t *)work)->text;
    for (size_t left = 0, right = strlen(text); left + 1 < right; left++, right--) {
        char byte = text[left];
        text[left] = text[right - 1];
        text[right - 1] = byte;
    }
}

/* ---- The request's steps, last first ---- */

static void after_work(task_t *task)
{
    log_line("%s worked out %s", legacy_path, task->text);
    server_reply();
}

static void after_read(task_t *task)
{
    check_uv((int)task->read.result, "read " GREETING_FILE);
    log_line("%s read %.*s", legacy_path, (int)strcspn(task->text, "\r\n"), task->text);
    task_t *next = task_new(after_work);
    memcpy(next->text, legacy_path, sizeof(next->text));
    check_uv(uv_queue_work(uv_default_loop(), &next->work, reverse_text, on_work_done), "work");
}

static void after_timer(task_t *task)
{
    (void)task;
    log_line("%s waited", legacy_path);
    task_t *next = task_new(after_read);
    uv_buf_t buffer = uv_buf_init(next->text, sizeof(next->text) - 1);
    check_uv(uv_fs_read(uv_default_loop(), &next->read, greeting, &buffer, 1, 0, on_read), "read");
}

/* ---- /work: a worker that sees its request ---- */

static void log_from_pool(void *argument)
{
    (void)argument;
    const char *thread = scope_thread_runtime() == &runtime ? "the loop" : "the pool";
    log_line("%s worked on %s", current_request()->path, thread);
}

static void run_on_pool(uv_work_t *work)
{
    check(scope_snapshot_run(((task_t *)work)->snapshot, log_from_pool, NULL));
}

static void after_pool(task_t *task)
{
    scope_snapshot_release(task->snapshot);
    log_line("%s completed", legacy_path);
    server_reply();
}

static void start_work(void)
{
    task_t *task = task_new(after_pool);
    check(scope_capture(scope_current(&runtime), &task->snapshot));
    check_uv(uv_queue_work(uv_default_loop(), &task->work, run_on_pool, on_work_done), "work");
}

/* ---- Routes ---- */

static size_t count_scopes(void)
{
    size_t count = 0;
    for (scope_t *scope = scope_root(&runtime); (scope = scope_next(scope));) {
        count++;
    }
    return count;
}

void app_handle(const char *path)
{
    if (strcmp(path, "/scopes") == 0) {
        log_line("%zu alive", count_scopes());
        server_reply();
        return;
    }
    snprintf(legacy_path, sizeof(legacy_path), "%s", path);
    snprintf(current_request()->path, MAX_PATH_SIZE, "%s", path);
    log_line("%s started", legacy_path);
    if (strcmp(path, "/work") == 0 || strncmp(path, "/work/", strlen("/work/")) == 0) {
        start_work();
        return;
    }
    task_t *next = task_new(after_timer);
    uv_timer_init(uv_default_loop(), &next->timer);
    uv_timer_start(&next->timer, on_timer, DELAY_MS, 0);
}

void app_open(void)
{
    uv_fs_t opening;
    greeting = uv_fs_open(uv_default_loop(), &opening, GREETING_FILE, UV_FS_O_RDONLY, 0, NULL);
    uv_fs_req_cleanup(&opening);
    check_uv(greeting, "open " GREETING_FILE);
}

void app_close(void)
{
    uv_fs_t closing;
    uv_fs_close(uv_default_loop(), &closing, greeting, NULL);
    uv_fs_req_cleanup(&closing);
    printf("stopped with %zu scopes alive\n", count_scopes());
}
