#include "turns.h"

#include "due_collection.h"
#include "request_state.h"

#include "ext/spl/spl_exceptions.h"
#include "ext/standard/file.h"

enum { SECONDS_IF_UNLIMITED = 60 };

typedef struct holder {
    zend_ulong request; /* 0 for the server */
    const zend_fiber_context *context;
} holder;

typedef struct waiter {
    zend_string *name;
    bool can_do_without;
    bool gives_up;
} waiter;

/* Those who wait for one thing. It only decides how often each asks, and not who is served. */
typedef struct queue {
    int64_t joined;
    int64_t left;
} queue;

typedef struct queued_wait {
    php_scope_wait wait;
    bool (*is_over)(php_scope_wait *wait);
    const queue *queue;
    int64_t ticket;
    int64_t seen_to_leave;
    double moved_at; /* the `waited` at which it last saw somebody leave */
    double pace;     /* the seconds that each of those took */
} queued_wait;

static PHP_SCOPE_PER_THREAD HashTable holders; /* by name */
static PHP_SCOPE_PER_THREAD HashTable waiters; /* by request */
static PHP_SCOPE_PER_THREAD HashTable queues;  /* by the name of what is awaited */
#define holders PHP_SCOPE_THREAD_COPY(holders)
#define waiters PHP_SCOPE_THREAD_COPY(waiters)
#define queues PHP_SCOPE_THREAD_COPY(queues)

static zend_ulong current_number(void)
{
    return php_scope_current_request ? php_scope_current_request->number : 0;
}

bool php_scope_is_any_turn_taken(void)
{
    return zend_hash_num_elements(&holders);
}

bool php_scope_take_turn(zend_string *name)
{
    holder own = {current_number(), EG(current_fiber_context)};
    return zend_hash_add_mem(&holders, name, &own, sizeof(own));
}

bool php_scope_has_turn(zend_string *name)
{
    const holder *found = zend_hash_find_ptr(&holders, name);
    return found &&
           (found->request == current_number() || found->context == EG(current_fiber_context));
}

void php_scope_end_turn(zend_string *name)
{
    if (php_scope_is_any_turn_taken()) {
        zend_hash_del(&holders, name);
    }
}

void php_scope_end_turns_of(const zend_fiber_context *context, const php_scope_request *request)
{
    if (!php_scope_is_any_turn_taken()) {
        return;
    }
    Bucket *bucket = NULL;
    ZEND_HASH_MAP_FOREACH_BUCKET (&holders, bucket) {
        const holder *found = Z_PTR(bucket->val);
        if (found->context == context && (!request || found->request == request->number)) {
            zend_hash_del_bucket(&holders, bucket);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* ---- Waiting ---- */

/* If pauses only grew with the time waited, a lock that many want would be free for most of the
 * time. So the first asks often while the queue moves, and the others as their turn nears. */
static double next_pause(queued_wait *own)
{
    double waited = own->wait.waited;
    int64_t moves = own->queue->left - own->seen_to_leave;
    if (moves) {
        own->pace = (waited - own->moved_at) / (double)moves;
        own->seen_to_leave = own->queue->left;
        own->moved_at = waited;
    }
    double ahead = (double)MAX(own->ticket - own->queue->left, 0);
    double standstill = waited - own->moved_at;
    double until_first = ahead * MAX(own->pace, standstill);
    return MAX(MIN(until_first / 2 + standstill / 4, waited), PHP_SCOPE_SHORTEST_PAUSE);
}

static bool is_over_in_queue(php_scope_wait *wait)
{
    queued_wait *own = (queued_wait *)wait;
    wait->pause = next_pause(own);
    return own->is_over(wait);
}

static php_scope_wait_result wait_in_queue(php_scope_wait wait, const char *name)
{
    size_t length = strlen(name);
    queue *line = zend_hash_str_find_ptr(&queues, name, length);
    line =
        line ? line : zend_hash_str_add_new_mem(&queues, name, length, &(queue){0}, sizeof(*line));
    queued_wait own = {wait, wait.is_over, line, line->joined++, line->left, 0, 0};
    own.wait.is_over = is_over_in_queue;
    php_scope_wait_result result = php_scope_wait_for(&own.wait);
    if (++line->left == line->joined) {
        zend_hash_str_del(&queues, name, length);
    }
    return result;
}

bool php_scope_wait_for_request(bool (*is_over)(php_scope_wait *wait), void *subject,
                                const char *what, const char *name)
{
    zend_long seconds = FG(default_socket_timeout);
    php_scope_wait wait = {is_over, subject, .is_essential = true,
                           .limit = (double)(seconds < 0 ? SECONDS_IF_UNLIMITED : seconds)};
    php_scope_wait_result result =
        php_scope_may_wait() ? wait_in_queue(wait, name) : PHP_SCOPE_WAIT_STOPPED;
    if (result != PHP_SCOPE_WAIT_OVER && !EG(exception)) {
        zend_throw_exception_ex(spl_ce_RuntimeException, 0, "%s for another request to %s %s",
                                result == PHP_SCOPE_WAIT_TIMED_OUT ? "Timed out waiting"
                                                                   : "Cannot wait here",
                                what, name);
    }
    return result == PHP_SCOPE_WAIT_OVER;
}

static waiter *waiter_holding(zend_string *name)
{
    const holder *found = zend_hash_find_ptr(&holders, name);
    return found ? zend_hash_index_find_ptr(&waiters, found->request) : NULL;
}

static void break_circle(waiter *newest)
{
    waiter *chosen = newest;
    waiter *next = waiter_holding(newest->name);
    for (uint32_t left = zend_hash_num_elements(&waiters); next && left--;) {
        if (next == newest) {
            chosen->gives_up = true;
            return;
        }
        chosen = next->can_do_without ? next : chosen;
        next = next->gives_up ? NULL : waiter_holding(next->name);
    }
}

/* Another fiber of the request may have taken its place in `waiters`. */
static waiter *own_waiter(const waiter *wish)
{
    waiter *found = zend_hash_index_find_ptr(&waiters, current_number());
    return found && found->name == wish->name ? found : NULL;
}

static bool is_turn_over(php_scope_wait *wait)
{
    waiter *wish = wait->subject;
    const holder *found = zend_hash_find_ptr(&holders, wish->name);
    if (!found) {
        return true;
    }
    waiter *own = own_waiter(wish);
    if (!own) {
        own = zend_hash_index_update_mem(&waiters, current_number(), wish, sizeof(*wish));
        zend_string_addref(own->name);
    }
    break_circle(own);
    wish->gives_up = own->gives_up || found->request == current_number();
    return wish->gives_up;
}

php_scope_turn php_scope_wait_for_turn(zend_string *name, bool can_do_without)
{
    if (!php_scope_is_any_turn_taken() || !zend_hash_exists(&holders, name)) {
        return PHP_SCOPE_TURN_IS_FREE;
    }
    /* The server has no Exchange to wait through. */
    if (!php_scope_current_request || php_scope_has_turn(name)) {
        return PHP_SCOPE_TURN_IS_CIRCULAR;
    }
    waiter wish = {name, can_do_without, false};
    bool is_over = php_scope_wait_for_request(is_turn_over, &wish, "load", ZSTR_VAL(name));
    if (own_waiter(&wish)) {
        zend_hash_index_del(&waiters, current_number());
    }
    if (!is_over) {
        return PHP_SCOPE_TURN_FAILED;
    }
    return wish.gives_up ? PHP_SCOPE_TURN_IS_CIRCULAR : PHP_SCOPE_TURN_CAME;
}

/* ---- Life ---- */

static void free_record(zval *entry)
{
    efree(Z_PTR_P(entry));
}

static void free_waiter(zval *entry)
{
    zend_string_release(((waiter *)Z_PTR_P(entry))->name);
    efree(Z_PTR_P(entry));
}

/* Another fiber of the request may go on with its turn, or be garbage. */
static void end_turns_of_handler(php_scope_request *request)
{
    if (EXPECTED(!php_scope_is_any_turn_taken())) {
        return;
    }
    php_scope_end_turns_of(request->context, request);
    const holder *found = NULL;
    ZEND_HASH_MAP_FOREACH_PTR(&holders, found)
    {
        if (found->request == request->number) {
            php_scope_collect_after_request();
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void make_tables(void)
{
    static const php_scope_request_state kind = {.end = end_turns_of_handler};
    zend_hash_init(&holders, 0, NULL, free_record, false);
    zend_hash_init(&queues, 0, NULL, free_record, false);
    zend_hash_init(&waiters, 0, NULL, free_waiter, false);
    php_scope_add_request_state(&kind);
}

static void free_tables(void)
{
    if (holders.pDestructor) {
        zend_hash_destroy(&holders);
        zend_hash_destroy(&waiters);
        zend_hash_destroy(&queues);
        holders = waiters = queues = (HashTable){0};
    }
}

const php_scope_feature php_scope_turns_feature = {
    .first_use = make_tables,
    .post_deactivate = free_tables,
};
