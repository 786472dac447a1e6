/* Waiting for a child process. */
#include "jobs.h"

#include "ext/standard/file.h"

#include <sys/resource.h>
#include <sys/wait.h>

typedef struct child_job {
    php_scope_job job;
    idtype_t type;
    id_t id;
    int options;
    bool reaps; /* nobody else will */
} child_job;

/* It only looks, so that a job which the fiber has left takes no status from anyone. */
static void watch_child(php_scope_job *job)
{
    const child_job *own = (child_job *)job;
    siginfo_t information;
    while (waitid(own->type, own->id, &information, own->options | WNOWAIT) != 0 &&
           errno == EINTR) {
    }
}

static void reap_child(php_scope_job *job)
{
    const child_job *own = (child_job *)job;
    if (own->reaps) {
        waitpid((pid_t)own->id, NULL, WNOHANG);
    }
}

/* 1 once a child may have changed, -1 if the call is aborted, and 0 if the caller should block. */
static int await_child(idtype_t type, id_t id, int options, bool is_last_chance)
{
    child_job *own = php_scope_new_job(sizeof(*own), watch_child);
    if (!own) {
        return 0;
    }
    own->job.discard = reap_child;
    own->type = type;
    own->id = id;
    own->options = options;
    bool is_done = php_scope_do_job(&own->job);
    own->reaps = !is_done && is_last_chance;
    php_scope_release_job(&own->job);
    return is_done ? 1 : -1;
}

/* `pid` and `options` are as for waitpid(), whose options waitid() numbers alike. */
static int await_pid(pid_t pid, int options)
{
    if (pid > 0) {
        /* proc_close() has freed its resource. */
        return await_child(P_PID, (id_t)pid, options | WEXITED, FG(pclose_wait));
    }
    return await_child(pid == -1 ? P_ALL : P_PGID, (id_t)(pid ? -pid : getpgrp()),
                       options | WEXITED, false);
}

static pid_t hook_wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    for (bool can_wait = !(options & WNOHANG) && php_scope_hooked_guard(); can_wait;) {
        pid_t changed = wait4(pid, status, options | WNOHANG, usage);
        int outcome = changed ? 1 : await_pid(pid, options);
        if (changed || outcome < 0) {
            return changed ? changed : -1;
        }
        can_wait = outcome;
    }
    return wait4(pid, status, options, usage);
}

static pid_t hook_waitpid(pid_t pid, int *status, int options)
{
    return hook_wait4(pid, status, options, NULL);
}

static pid_t hook_wait3(int *status, int options, struct rusage *usage)
{
    return hook_wait4(-1, status, options, usage);
}

static pid_t hook_wait(int *status)
{
    return hook_wait4(-1, status, 0, NULL);
}

static int hook_waitid(idtype_t type, id_t id, siginfo_t *information, int options)
{
    for (bool can_wait = !(options & WNOHANG) && php_scope_hooked_guard(); can_wait;) {
        information->si_pid = 0;
        int result = waitid(type, id, information, options | WNOHANG);
        if (result != 0 || information->si_pid) {
            return result;
        }
        int outcome = await_child(type, id, options, false);
        if (outcome < 0) {
            return -1;
        }
        can_wait = outcome;
    }
    return waitid(type, id, information, options);
}

/* ---- pclose(), which alone knows its child ---- */

typedef struct pipe_job {
    php_scope_job job;
    FILE *file;
    int status;
} pipe_job;

static void close_pipe(php_scope_job *job)
{
    pipe_job *own = (pipe_job *)job;
    own->status = pclose(own->file);
}

static int hook_pclose(FILE *file)
{
    php_scope_note_closing(fileno(file));
    pipe_job *own = php_scope_new_job(sizeof(*own), close_pipe);
    if (!own) {
        return pclose(file);
    }
    own->file = file;
    int status = php_scope_do_job(&own->job) ? own->status : -1;
    php_scope_release_job(&own->job);
    return status;
}

const php_scope_import php_scope_process_hooks[] = {
    PHP_SCOPE_IMPORT("wait", hook_wait, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("wait3", hook_wait3, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("wait4", hook_wait4, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("waitid", hook_waitid, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("waitpid", hook_waitpid, PHP_SCOPE_IN_PHP),
    PHP_SCOPE_IMPORT("pclose", hook_pclose, PHP_SCOPE_IN_PHP),
    {0},
};
