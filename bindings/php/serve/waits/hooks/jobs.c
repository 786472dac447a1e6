#include "jobs.h"

#include <signal.h>
#include <sys/eventfd.h>

enum { STACK_SIZE = 512 * 1024 };

void *php_scope_new_job(size_t size, void (*work)(php_scope_job *job))
{
    php_scope_job *job = php_scope_would_attend(php_scope_hooked_guard()) ? calloc(1, size) : NULL;
    if (job) {
        *job = (php_scope_job){.work = work, .event = -1, .users = 1};
    }
    return job;
}

void php_scope_release_job(php_scope_job *job)
{
    int error = errno;
    if (__atomic_sub_fetch(&job->users, 1, __ATOMIC_ACQ_REL) == 0) {
        if (job->discard) {
            job->discard(job);
        }
        if (job->event >= 0) {
            close(job->event);
        }
        free(job->texts[0]);
        free(job->texts[1]);
        free(job);
    }
    errno = error;
}

static void *work_on_thread(void *argument)
{
    php_scope_job *job = argument;
    job->work(job);
    job->error = errno;
    __atomic_store_n(&job->is_done, true, __ATOMIC_RELEASE);
    eventfd_write(job->event, 1);
    php_scope_release_job(job);
    return NULL;
}

/* Signals are for the thread that runs PHP. */
static bool start_thread(php_scope_job *job)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;
    sigset_t usual;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    job->users++;
    bool has_started = pthread_create(&thread, &attributes, work_on_thread, job) == 0;
    if (!has_started) {
        job->users--;
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

bool php_scope_do_job(php_scope_job *job)
{
    job->event = eventfd(0, EFD_CLOEXEC);
    job->event = job->event >= 0 ? php_scope_move_high(job->event) : -1;
    if (job->event < 0 || !start_thread(job)) {
        job->work(job);
        return true;
    }
    bool is_done = php_scope_await_event(php_scope_direct_guard(), job->event) &&
                   __atomic_load_n(&job->is_done, __ATOMIC_ACQUIRE);
    php_scope_note_closing(job->event);
    errno = is_done ? job->error : ECANCELED;
    return is_done;
}
