/* An epoll descriptor, with a timerfd in it for the earliest deadline. A loop that watches it as
 * one stream is spared the limit of select(). Descriptors are watched one shot at a time, so that
 * a wait needs no system call to end. */
#include "poller.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>

enum { AT_ONCE = 1, EVENTS_AT_A_TIME = 256 };

static PHP_SCOPE_PER_THREAD struct {
    int epoll;
    int timer;
    php_scope_time alarm;     /* what the timer is set to; it may be earlier than any deadline */
    php_scope_link unsorted;  /* most waits end before the timer next rings, and stay here */
    php_scope_sleeper **heap; /* by deadline, from 1 */
    size_t heap_count;
    size_t heap_capacity;
    php_scope_link urgent; /* those that are ready are in one of these two */
    php_scope_link ready;
    size_t ready_count;
} poller;
#define poller PHP_SCOPE_THREAD_COPY(poller)

/* ---- Time ---- */

php_scope_time php_scope_time_span(time_t seconds, long nanoseconds)
{
    return seconds > (time_t)(INT64_MAX / PHP_SCOPE_SECOND / 2)
               ? PHP_SCOPE_NEVER
               : (php_scope_time)seconds * PHP_SCOPE_SECOND + (php_scope_time)nanoseconds;
}

php_scope_time php_scope_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return php_scope_time_span(now.tv_sec, now.tv_nsec);
}

php_scope_time php_scope_time_after(php_scope_time span)
{
    return span == PHP_SCOPE_NEVER ? span : php_scope_clock() + span;
}

struct timespec php_scope_timespec(php_scope_time time)
{
    return (struct timespec){(time_t)(time / PHP_SCOPE_SECOND), (long)(time % PHP_SCOPE_SECOND)};
}

/* Setting the timer also forgets that it has expired. */
static void set_alarm(php_scope_time time)
{
    struct itimerspec setting = {.it_value =
                                     php_scope_timespec(time == PHP_SCOPE_NEVER ? 0 : time)};
    poller.alarm = time;
    timerfd_settime(poller.timer, TFD_TIMER_ABSTIME, &setting, NULL);
}

static void ring_by(php_scope_time time)
{
    if (time < poller.alarm) {
        set_alarm(time);
    }
}

void php_scope_signal_poller(void)
{
    ring_by(AT_ONCE);
}

/* ---- Deadlines ---- */

static void place(php_scope_sleeper *sleeper, size_t timer)
{
    poller.heap[timer] = sleeper;
    sleeper->timer = timer;
}

/* Moves the gap at `timer` up or down to where `sleeper` belongs. */
static void settle(php_scope_sleeper *sleeper, size_t timer)
{
    php_scope_sleeper *const *heap = poller.heap;
    for (; timer > 1 && heap[timer / 2]->deadline > sleeper->deadline; timer /= 2) {
        place(heap[timer / 2], timer);
    }
    for (size_t child = 2 * timer; child <= poller.heap_count; timer = child, child *= 2) {
        child += child < poller.heap_count && heap[child + 1]->deadline < heap[child]->deadline;
        if (heap[child]->deadline >= sleeper->deadline) {
            break;
        }
        place(heap[child], timer);
    }
    place(sleeper, timer);
}

static void add_to_heap(php_scope_sleeper *sleeper)
{
    if (poller.heap_count + 1 >= poller.heap_capacity) {
        poller.heap_capacity = 2 * poller.heap_capacity + 16;
        poller.heap =
            safe_perealloc((void *)poller.heap, poller.heap_capacity, sizeof(void *), 0, true);
    }
    settle(sleeper, ++poller.heap_count);
}

static void remove_timer(php_scope_sleeper *sleeper)
{
    php_scope_list_remove(&sleeper->in_unsorted);
    if (sleeper->timer) {
        php_scope_sleeper *last = poller.heap[poller.heap_count--];
        if (last != sleeper) {
            settle(last, sleeper->timer);
        }
        sleeper->timer = 0;
    }
}

/* ---- Descriptors ---- */

/* The kernel drops a descriptor that is closed, so either guess may be wrong. */
static bool register_descriptor(php_scope_descriptor *descriptor)
{
    struct epoll_event event = {descriptor->wanted | EPOLLONESHOT, {.fd = descriptor->number}};
    int guess = descriptor->is_registered ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    int other = descriptor->is_registered ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;
    descriptor->is_registered = epoll_ctl(poller.epoll, guess, descriptor->number, &event) == 0 ||
                                epoll_ctl(poller.epoll, other, descriptor->number, &event) == 0;
    return descriptor->is_registered;
}

static bool add_watch(php_scope_sleeper *sleeper, const struct pollfd *fd)
{
    php_scope_descriptor *descriptor = php_scope_descriptor_of(fd->fd);
    php_scope_fd_watch *watch = &sleeper->watches[sleeper->watch_count++];
    bool is_shared = php_scope_list_first(&descriptor->watches);
    /* epoll numbers its events as poll() does. */
    descriptor->wanted = (is_shared ? descriptor->wanted : 0) | (uint16_t)fd->events;
    watch->sleeper = sleeper;
    php_scope_list_append(&descriptor->watches, &watch->in_descriptor);
    /* A plain file, which epoll refuses, never changes its mind. */
    return register_descriptor(descriptor) || errno == EPERM;
}

/* ---- Sleepers ---- */

bool php_scope_begin_sleep(php_scope_sleeper *sleeper, const struct pollfd *fds, nfds_t count,
                           php_scope_time deadline)
{
    sleeper->has_lost_descriptor = false;
    sleeper->watches =
        count > 1 ? safe_emalloc(count, sizeof(php_scope_fd_watch), 0) : &sleeper->only_watch;
    for (nfds_t i = 0; i < count; i++) {
        if (fds[i].fd >= 0 && !add_watch(sleeper, &fds[i])) {
            return false;
        }
    }
    if (deadline != PHP_SCOPE_NEVER) {
        sleeper->deadline = deadline;
        php_scope_list_append(&poller.unsorted, &sleeper->in_unsorted);
        ring_by(deadline);
    }
    return true;
}

static void leave_ready(php_scope_sleeper *sleeper)
{
    poller.ready_count -= sleeper->in_ready.next != NULL;
    php_scope_list_remove(&sleeper->in_ready);
}

void php_scope_end_sleep(php_scope_sleeper *sleeper)
{
    while (sleeper->watch_count) {
        php_scope_list_remove(&sleeper->watches[--sleeper->watch_count].in_descriptor);
    }
    if (sleeper->watches && sleeper->watches != &sleeper->only_watch) {
        efree(sleeper->watches);
    }
    sleeper->watches = NULL;
    remove_timer(sleeper);
    leave_ready(sleeper);
}

static void make_ready(php_scope_sleeper *sleeper)
{
    if (!sleeper->in_ready.next) {
        php_scope_list_append(sleeper->is_urgent ? &poller.urgent : &poller.ready,
                              &sleeper->in_ready);
        poller.ready_count++;
    }
}

void php_scope_wake(php_scope_sleeper *sleeper)
{
    make_ready(sleeper);
    php_scope_signal_poller();
}

static php_scope_sleeper *sleeper_of(php_scope_link *watch)
{
    return PHP_SCOPE_LINKED(watch, php_scope_fd_watch, in_descriptor)->sleeper;
}

void php_scope_lose_descriptor(php_scope_descriptor *descriptor)
{
    descriptor->is_registered = false;
    for (php_scope_link *link = NULL; (link = php_scope_list_take(&descriptor->watches));) {
        sleeper_of(link)->has_lost_descriptor = true;
        php_scope_wake(sleeper_of(link));
    }
}

static void collect_timers(bool keeps_signal)
{
    php_scope_time now = php_scope_clock();
    for (php_scope_link *link = NULL; (link = php_scope_list_take(&poller.unsorted));) {
        add_to_heap(PHP_SCOPE_LINKED(link, php_scope_sleeper, in_unsorted));
    }
    while (poller.heap_count && poller.heap[1]->deadline <= now) {
        make_ready(poller.heap[1]);
        remove_timer(poller.heap[1]);
    }
    if (!keeps_signal) {
        set_alarm(poller.heap_count ? poller.heap[1]->deadline : PHP_SCOPE_NEVER);
    }
}

size_t php_scope_collect_ready(void)
{
    struct epoll_event events[EVENTS_AT_A_TIME];
    /* In the middle of a turn, it would only be given again for the next listener. */
    bool keeps_signal = poller.ready_count && poller.alarm == AT_ONCE;
    int count = epoll_wait(poller.epoll, events, EVENTS_AT_A_TIME, 0);
    for (int i = 0; i < count; i++) {
        php_scope_descriptor *descriptor = php_scope_find_descriptor(events[i].data.fd);
        if (!descriptor) {
            collect_timers(keeps_signal);
            continue;
        }
        PHP_SCOPE_EACH_LINK(link, &descriptor->watches)
        {
            make_ready(sleeper_of(link));
        }
    }
    return poller.ready_count;
}

php_scope_sleeper *php_scope_take_ready(void)
{
    php_scope_link *first = php_scope_list_first(&poller.urgent);
    first = first ? first : php_scope_list_first(&poller.ready);
    php_scope_sleeper *sleeper =
        first ? PHP_SCOPE_LINKED(first, php_scope_sleeper, in_ready) : NULL;
    if (sleeper) {
        leave_ready(sleeper);
    }
    return sleeper;
}

bool php_scope_has_ready(void)
{
    return poller.ready_count;
}

bool php_scope_has_urgent(void)
{
    return php_scope_list_first(&poller.urgent);
}

/* ---- The poller's life ---- */

int php_scope_open_poller(void)
{
    poller.alarm = PHP_SCOPE_NEVER;
    poller.epoll = epoll_create1(EPOLL_CLOEXEC);
    poller.timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    struct epoll_event event = {EPOLLIN, {.fd = -1}};
    if (poller.epoll >= 0 && poller.timer >= 0 &&
        epoll_ctl(poller.epoll, EPOLL_CTL_ADD, poller.timer, &event) == 0) {
        return poller.epoll;
    }
    int error = errno;
    close(poller.epoll);
    close(poller.timer);
    errno = error;
    return -1;
}

void php_scope_leave_parents_poller(void)
{
    close(poller.timer);
    poller.timer = -1;
}

bool php_scope_renew_poller(void)
{
    int watched = poller.epoll;
    int fresh = php_scope_open_poller();
    poller.epoll = watched;
    if (fresh < 0) {
        poller.timer = -1;
        return false;
    }
    dup3(fresh, watched, O_CLOEXEC);
    close(fresh);
    return true;
}

void php_scope_close_poller(void)
{
    close(poller.timer);
    pefree((void *)poller.heap, true);
    memset(&poller, 0, sizeof(poller));
    poller.timer = -1;
}
