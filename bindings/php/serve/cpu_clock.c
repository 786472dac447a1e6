#include "cpu_clock.h"

#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>

/* glibc documents this name, but defines it only from 2.41 on. */
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* PHP's own limit uses SIGPROF or SIGRTMIN, and profilers use those too. */
enum { TICK_SIGNAL = SIGVTALRM };

/* A signal handler cannot safely look up a shared library's thread-local variables. */
typedef struct cpu_clock {
    php_scope_request *volatile const *current;
    zend_atomic_bool *interrupt;
    const php_scope_request *last_charged;
    timer_t timer;
    bool is_running;
} cpu_clock;

static PHP_SCOPE_PER_THREAD cpu_clock thread_clock;
#define thread_clock PHP_SCOPE_THREAD_COPY(thread_clock)

static void charge_tick(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)context;
    cpu_clock *clock = info->si_code == SI_TIMER ? info->si_value.sival_ptr : NULL;
    if (!clock) {
        return;
    }
    php_scope_request *request = *clock->current;
    /* A fiber that outlives its request may serve many more. It only must not keep the worker. */
    if (request && request->phase == PHP_SCOPE_ENDED && request != clock->last_charged) {
        request->cpu_time.used = 0;
    }
    clock->last_charged = request;
    if (!request) {
        return;
    }
    php_scope_cpu_time *time = &request->cpu_time;
    time->used += 1 + (uint32_t)info->si_overrun;
    if ((time->limit && time->used >= time->limit) || request->stop.deadline > 0) {
        zend_atomic_bool_store_ex(clock->interrupt, true);
    }
}

static bool start_timer(void)
{
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID,
        .sigev_signo = TICK_SIGNAL,
        .sigev_value.sival_ptr = &thread_clock,
    };
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    const struct timespec tick = {.tv_nsec = 1000000000 / PHP_SCOPE_TICKS_PER_SECOND};
    thread_clock.is_running =
        timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &thread_clock.timer) == 0;
    return thread_clock.is_running &&
           timer_settime(thread_clock.timer, 0, &(struct itimerspec){tick, tick}, NULL) == 0;
}

/* fork() does not pass timers on, and a server may fork its workers late. */
static void restart_in_child(void)
{
    if (thread_clock.is_running) {
        start_timer();
    }
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, restart_in_child);
}

/* Callgrind aborts, in CLG_(post_signal)(), if a signal arrives as fibers change stacks. */
static bool is_being_profiled(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded && strstr(preloaded, "vgpreload_core") &&
           !strstr(preloaded, "vgpreload_memcheck");
}

void php_scope_start_cpu_clock(void)
{
    if (is_being_profiled()) {
        return;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    thread_clock.current = &php_scope_current_request;
    thread_clock.interrupt = &EG(vm_interrupt);
    struct sigaction action = {.sa_sigaction = charge_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
    if (sigaction(TICK_SIGNAL, &action, NULL) != 0 || !start_timer()) {
        zend_error(E_WARNING, "scope: requests have no time limit, as there is no CPU timer: %s",
                   strerror(errno));
    }
}

void php_scope_stop_cpu_clock(void)
{
    if (thread_clock.is_running) {
        thread_clock.is_running = false;
        timer_delete(thread_clock.timer);
    }
}
