/* Which scope holds each session's lock, and which wait for it, in order of arrival. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

#include "../scope/waiter.h"

#include <fcntl.h>
#include <sys/file.h>

#include "ext/spl/spl_exceptions.h"

/* How often the first in a queue looks whether the lock is free. */
static const double shortest_sleep = 0.002;

PHP_SCOPE_PER_THREAD unsigned php_scope_session_refusals_template;

static PHP_SCOPE_PER_THREAD HashTable *queues; /* the first turn of each, by key */
#define queues PHP_SCOPE_THREAD_COPY(queues)

static session_turn *first_turn(const session_turn *turn)
{
    return zend_hash_find_ptr(queues, turn->key);
}

void php_scope_session_join_queue(session_turn *turn, zend_string *key)
{
    if (!queues) {
        queues = zend_new_array(0);
    }
    session_turn *first = zend_hash_find_ptr(queues, key);
    if (first) {
        *turn = (session_turn){key, first, first->previous, first->previous->ticket + 1};
        turn->previous->next = first->previous = turn;
    } else {
        zend_hash_add_new_ptr(queues, key, turn);
        *turn = (session_turn){key, turn, turn, 0};
    }
}

static void close_file(int file)
{
    if (file != -1) {
        close(file);
    }
}

void php_scope_session_leave_queue(session_storage *storage)
{
    session_turn *turn = &storage->turn;
    if (storage->wait) {
        close_file(storage->wait->file);
        storage->wait->is_cancelled = true;
        storage->wait = NULL;
    }
    if (!turn->key) {
        return;
    }
    if (turn->next == turn) {
        zend_hash_del(queues, turn->key);
    } else {
        if (first_turn(turn) == turn) {
            zend_hash_update_ptr(queues, turn->key, turn->next);
        }
        turn->previous->next = turn->next;
        turn->next->previous = turn->previous;
    }
    php_scope_release_string(&turn->key);
}

void php_scope_session_free_queues(void)
{
    if (queues) {
        zend_array_destroy(queues);
        queues = NULL;
    }
}

/* Like ext/session, this goes on without a lock where the file system has none. */
static bool lock_file(int file, int flags)
{
    while (file != -1 && flock(file, LOCK_EX | flags) != 0) {
        if (errno != EINTR) {
            return errno != EWOULDBLOCK;
        }
    }
    return true;
}

/* flock() keeps no queue for those who poll, so a busy worker could pass the lock among its own
 * requests for ever. A waiter shows itself with a record lock, which flock() does not see. */
static void show_waiting(int file, bool is_waiting)
{
#ifdef F_OFD_SETLK
    struct flock range = {.l_type = is_waiting ? F_RDLCK : F_UNLCK, .l_len = 1};
    if (file != -1) {
        fcntl(file, F_OFD_SETLK, &range);
    }
#else
    (void)file, (void)is_waiting;
#endif
}

static bool others_are_waiting(int file)
{
#ifdef F_OFD_GETLK
    struct flock range = {.l_type = F_WRLCK, .l_len = 1};
    return file != -1 && fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type == F_RDLCK;
#else
    (void)file;
    return false;
#endif
}

typedef struct place_in_queue {
    const session_turn *turn;
    const session_wait *wait;
    bool was_first;
} place_in_queue;

static bool takes_turn(php_scope_wait *wait)
{
    place_in_queue *place = wait->subject;
    if (place->wait->is_cancelled) {
        return true;
    }
    int file = place->wait->file;
    show_waiting(place->was_first ? file : -1, false);
    uint64_t ahead = place->turn->ticket - first_turn(place->turn)->ticket;
    bool gives_way = !ahead && !place->was_first && others_are_waiting(file);
    place->was_first = !ahead;
    if (!ahead && !gives_way && lock_file(file, LOCK_NB)) {
        return true;
    }
    show_waiting(ahead ? -1 : file, true);
    wait->limit = gives_way ? -1 : MAX(INI_FLT("scope.session_lock_timeout"), 0);
    wait->pause = shortest_sleep * (double)(gives_way ? 3 : MAX(ahead, 1));
    return false;
}

static bool wait_for_turn(const session_turn *turn, const session_wait *for_lock)
{
    place_in_queue place = {turn, for_lock, false};
    php_scope_wait wait = {.is_over = takes_turn, .subject = &place, .is_essential = true};
    php_scope_wait_result result = php_scope_wait_for(&wait);
    if (result == PHP_SCOPE_WAIT_TIMED_OUT) {
        zend_throw_exception_ex(spl_ce_RuntimeException, 0,
                                "Timed out waiting for another request to unlock the session "
                                "(scope.session_lock_timeout is %g seconds)",
                                wait.limit);
    }
    return result == PHP_SCOPE_WAIT_OVER;
}

bool php_scope_session_lock(session_storage *storage, zend_string *key, int file)
{
    php_scope_session_leave_queue(storage);
    php_scope_session_join_queue(&storage->turn, key);
    if (php_scope_may_wait()) {
        /* Not on this stack, which a fatal error can take away while the wait goes on. */
        session_wait *wait = emalloc(sizeof(*wait));
        *wait = (session_wait){.file = file};
        storage->wait = wait;
        bool has_lock = wait_for_turn(&storage->turn, wait);
        bool is_cancelled = wait->is_cancelled;
        efree(wait);
        if (is_cancelled) {
            return false;
        }
        storage->wait = NULL;
        if (has_lock) {
            return true;
        }
    } else if (first_turn(&storage->turn) == &storage->turn) {
        return lock_file(file, 0);
    } else {
        zend_throw_exception(spl_ce_RuntimeException,
                             "The session is active in another scope of this process, and its "
                             "save handler locks it",
                             0);
    }
    php_scope_session_refusals++;
    php_scope_session_leave_queue(storage);
    close_file(file);
    return false;
}

#endif
