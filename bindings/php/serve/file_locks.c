/* flock() would block the whole worker on a lock that one of its suspended requests holds. So the
 * locks that it holds are known, and a request waits for those while the others run. */
#include "../engine/list.h"
#include "aside.h"
#include "client/pins.h"
#include "due_collection.h"
#include "request_state.h"
#include "turns.h"

#include <sys/file.h>

typedef struct file_lock {
    php_stream *stream;
    dev_t device;
    ino_t inode;
    zend_ulong request; /* 0 for the server's, and once its request has ended */
    bool is_exclusive;
    php_scope_link in_owner; /* in its request's list, in `abandoned`, or in none */
} file_lock;

typedef struct attempt {
    file_lock wanted;
    zend_resource *resource;
    int operation;
    int result;
    int error;
} attempt;

static php_stream_ops engine;
static PHP_SCOPE_PER_THREAD HashTable locks;          /* by the address of their streams */
static PHP_SCOPE_PER_THREAD php_scope_link abandoned; /* their streams may be garbage */
#define locks PHP_SCOPE_THREAD_COPY(locks)
#define abandoned PHP_SCOPE_THREAD_COPY(abandoned)

/* Its struct is the list of a request's locks. */
static const php_scope_request_state own_locks;

static void forget_lock(const php_stream *stream)
{
    if (zend_hash_num_elements(&locks)) {
        zend_hash_index_del(&locks, php_scope_key_of(stream));
    }
}

static int call_flock(php_stream *stream, int operation)
{
    return engine.set_option(stream, PHP_STREAM_OPTION_LOCKING, operation, NULL);
}

/* flock() sees no conflict between requests that share one stream. */
static bool is_held_through_same_stream(const file_lock *wanted)
{
    const file_lock *held = zend_hash_index_find_ptr(&locks, php_scope_key_of(wanted->stream));
    return held && held->request && held->request != wanted->request &&
           (held->is_exclusive || wanted->is_exclusive);
}

static bool try_lock(attempt *next)
{
    if (is_held_through_same_stream(&next->wanted)) {
        next->result = -1;
        next->error = EWOULDBLOCK;
        return false;
    }
    next->result = call_flock(next->wanted.stream, next->operation | LOCK_NB);
    next->error = errno;
    return next->result == 0 || next->error != EWOULDBLOCK;
}

static bool is_same_file(const file_lock *first, const file_lock *second)
{
    return first->device == second->device && first->inode == second->inode;
}

/* Under php-fpm such a stream would have been closed with its request. */
static void collect_abandoned_lock(const file_lock *wanted)
{
    PHP_SCOPE_EACH_LINK(link, &abandoned)
    {
        if (is_same_file(PHP_SCOPE_LINKED(link, file_lock, in_owner), wanted)) {
            php_scope_list_remove(link);
            gc_collect_cycles();
            return;
        }
    }
}

static bool try_again(attempt *next)
{
    collect_abandoned_lock(&next->wanted);
    return !next->resource->ptr || try_lock(next);
}

static bool is_locked(php_scope_wait *wait)
{
    return try_again(wait->subject);
}

/* Another process that has the file may itself be waiting for a lock of a suspended request. */
static bool could_block_for_ever(const file_lock *wanted)
{
    const file_lock *held = NULL;
    ZEND_HASH_FOREACH_PTR (&locks, held) {
        bool is_anothers = held->request && held->request != wanted->request;
        if (is_same_file(held, wanted) ? is_anothers || held->stream != wanted->stream
                                       : is_anothers && php_scope_may_wait()) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static void wait_for_lock(attempt *next)
{
    php_stream *stream = next->wanted.stream;
    zend_resource *pinned = php_scope_pin_stream(stream);
    char *path = estrdup(stream->orig_path ? stream->orig_path : "a file");
    php_scope_wait_for_request(is_locked, next, "unlock", path);
    efree(path);
    php_scope_unpin_stream(pinned);
}

static void note_lock(const file_lock *taken)
{
    file_lock *held = zend_hash_index_update_mem(&locks, php_scope_key_of(taken->stream),
                                                 (void *)taken, sizeof(*taken));
    php_scope_link *own = php_scope_claim_state(&own_locks);
    if (own) {
        php_scope_list_append(own, &held->in_owner);
    }
}

static int lock(php_stream *stream, int operation)
{
    php_stream_statbuf file;
    if (engine.stat(stream, &file) != 0) {
        return call_flock(stream, operation);
    }
    const php_scope_request *request = php_scope_current_request;
    attempt next = {
        .wanted = {stream, file.sb.st_dev, file.sb.st_ino, request ? request->number : 0,
                   .is_exclusive = operation & LOCK_EX},
        .resource = stream->res,
        .operation = operation,
    };
    if (!try_lock(&next) && !try_again(&next) && !(operation & LOCK_NB)) {
        if (could_block_for_ever(&next.wanted)) {
            wait_for_lock(&next);
        } else {
            next.result = call_flock(stream, operation);
            next.error = errno;
        }
    }
    if (next.result == 0) {
        note_lock(&next.wanted);
    }
    errno = next.error;
    return next.result;
}

static int set_option(php_stream *stream, int option, int value, void *parameter)
{
    if (option != PHP_STREAM_OPTION_LOCKING || !php_scope_is_serving || parameter) {
        return engine.set_option(stream, option, value, parameter);
    }
    if (value & LOCK_UN) {
        forget_lock(stream);
        return call_flock(stream, value);
    }
    return lock(stream, value);
}

static int close_stream(php_stream *stream, int closes_handle)
{
    forget_lock(stream);
    return engine.close(stream, closes_handle);
}

/* A stream that is still open belongs to the program now, or to garbage. After a fatal error it may
 * belong to frames that are lost. */
static void disown_locks(php_scope_request *request)
{
    php_scope_link *own = php_scope_claimed_state(request, &own_locks);
    for (php_scope_link *link = NULL; own && (link = php_scope_list_take(own));) {
        file_lock *held = PHP_SCOPE_LINKED(link, file_lock, in_owner);
        if (request->stop.reason == PHP_SCOPE_STOPPED_BY_FATAL_ERROR) {
            call_flock(held->stream, LOCK_UN);
            forget_lock(held->stream);
        } else {
            held->request = 0;
            php_scope_list_append(&abandoned, link);
            php_scope_collect_after_request();
        }
    }
}

/* What a request has left running may have taken locks since its end. */
static void unlist_locks(void *own)
{
    while (php_scope_list_take(own)) {
    }
}

static const php_scope_request_state own_locks = {
    .size = sizeof(php_scope_link),
    .end = disown_locks,
    .destroy = unlist_locks,
    .is_not_inherited = true,
};

static void free_lock(zval *entry)
{
    file_lock *held = Z_PTR_P(entry);
    php_scope_list_remove(&held->in_owner);
    pefree(held, true);
}

static void begin_serving(void)
{
    zend_hash_init(&locks, 0, NULL, free_lock, true);
    php_scope_add_request_state(&own_locks);
}

static void forget_locks(void)
{
    if (locks.pDestructor) {
        zend_hash_destroy(&locks);
        locks = (HashTable){0};
    }
}

static bool wrap_files(void)
{
    engine = php_stream_stdio_ops;
    php_stream_stdio_ops.set_option = set_option;
    php_stream_stdio_ops.close = close_stream;
    return true;
}

static void unwrap_files(void)
{
    php_stream_stdio_ops.set_option = engine.set_option;
    php_stream_stdio_ops.close = engine.close;
}

const php_scope_feature php_scope_file_locks_feature = {
    .startup = wrap_files,
    .first_use = begin_serving,
    .post_deactivate = forget_locks,
    .shutdown = unwrap_files,
};
