/* What a call holds while other code runs: its turn on each connection that it uses, the streams
 * that must stay open, and the values that must stay alive. */
#ifndef PHP_SCOPE_SERVE_WAITS_HOLD_H
#define PHP_SCOPE_SERVE_WAITS_HOLD_H

#include "call_guard.h"

#pragma GCC visibility push(hidden)

enum { PHP_SCOPE_USUAL_CLAIMS = 4 };

typedef struct php_scope_call_hold {
    zend_fiber_context *context;
    unsigned forks;
    bool has_claimed;
    /* Whether it is suspended in the middle of its library's work. In a callback it is not. */
    bool is_waiting;
    bool is_cancelled; /* the scope that it runs in was, while it slept */

    zval *claims;
    uint32_t claim_count;
    uint32_t claim_capacity;
    zval usual_claims[PHP_SCOPE_USUAL_CLAIMS];

    /* While it sleeps. */
    php_scope_sleeper sleeper;
    zend_fiber *fiber;
    scope_t *scope;
    const struct pollfd *fds;
    nfds_t fd_count;
    php_scope_link in_sleeping;
    php_scope_link in_request;
    struct php_scope_turn *awaited;
    php_scope_link in_queue;

    /* What it was resumed with. */
    zend_object *exception;
    int error_reporting;
} php_scope_call_hold;

typedef struct php_scope_turn {
    zend_ulong key;
    php_scope_call_hold *holder;
    php_scope_link queue;
    php_stream *stream; /* while it is pinned */
    zend_resource *resource;
    uint32_t pins;
} php_scope_turn;

/* By key; only those that are held, pinned or waited for. A socket's is in its descriptor. */
extern PHP_SCOPE_PER_THREAD HashTable php_scope_turns_template;
#define php_scope_turns PHP_SCOPE_THREAD_COPY(php_scope_turns_template)

static zend_always_inline zend_ulong php_scope_key_of_socket(int number)
{
    return ~(zend_ulong)number;
}

static zend_always_inline bool php_scope_is_key_of_socket(zend_ulong key)
{
    return (zend_long)key < 0;
}

static zend_always_inline php_scope_turn *php_scope_find_turn(zend_ulong key)
{
    if (php_scope_is_key_of_socket(key)) {
        const php_scope_descriptor *descriptor = php_scope_find_descriptor((int)~key);
        return descriptor ? descriptor->turn : NULL;
    }
    return zend_hash_num_elements(&php_scope_turns)
               ? zend_hash_index_find_ptr(&php_scope_turns, key)
               : NULL;
}

/* Whether a call is suspended in the middle of using it. */
static zend_always_inline bool php_scope_is_busy(zend_ulong key)
{
    const php_scope_turn *turn = php_scope_find_turn(key);
    return turn && turn->holder && turn->holder->is_waiting;
}

php_scope_call_hold *php_scope_hold_of(php_scope_call_guard *guard);
/* Has `guard`, which may be NULL, and those outside it claim what they use. */
void php_scope_claim_for(php_scope_call_guard *guard);
void php_scope_claim_turn(php_scope_call_hold *hold, zend_ulong key);
/* For a socket that is being closed: its number's next user has nothing to wait for. */
void php_scope_detach_turn(php_scope_descriptor *descriptor);
/* The stream can be closed meanwhile, but is not freed. `key` is always the same for it. */
void php_scope_pin(php_scope_call_hold *hold, php_stream *stream, zend_ulong key, bool takes_turn);
bool php_scope_is_pinned(const php_stream *stream);
void php_scope_keep_value(php_scope_call_hold *hold, zval *value);
void php_scope_keep_object(php_scope_call_hold *hold, zend_object *object);

void php_scope_join_queue(php_scope_call_hold *hold, php_scope_turn *turn);
void php_scope_leave_queue(php_scope_call_hold *hold);
/* Frees it. After a fatal error its values stay, as their destructors must not run. */
void php_scope_release_hold(php_scope_call_hold *hold, bool releases_values);
/* For a call that will never return: a driver must not free what it left half changed. */
void php_scope_abandon_hold(php_scope_call_hold *hold);

void php_scope_open_turns(void);
void php_scope_close_turns(void);

#pragma GCC visibility pop

#endif
