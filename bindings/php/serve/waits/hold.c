#include "hold.h"

/* What a claim of type IS_PTR is to its turn: either, or both. */
enum { HOLDS = 1 << 0, PINS = 1 << 1 };

/* The key of a turn that can no longer be found. */
enum { DETACHED = 1 };

/* _php_stream_free() leaves such a stream alone. It has a use of its own for 1. */
enum { IN_FREE_WHILE_PINNED = 2 };

PHP_SCOPE_PER_THREAD php_scope_call_guard *php_scope_current_guard_template;
PHP_SCOPE_PER_THREAD bool php_scope_guards_are_on_template;
PHP_SCOPE_PER_THREAD HashTable php_scope_turns_template;

php_scope_call_hold *php_scope_hold_of(php_scope_call_guard *guard)
{
    if (!guard->hold) {
        php_scope_call_hold *hold = guard->hold = emalloc(sizeof(*hold));
        php_scope_clear(hold, sizeof(*hold));
        hold->context = EG(current_fiber_context);
        hold->forks = php_scope_forks;
        hold->claims = hold->usual_claims;
        hold->claim_capacity = PHP_SCOPE_USUAL_CLAIMS;
    }
    return guard->hold;
}

void php_scope_claim_for(php_scope_call_guard *guard)
{
    if (!guard || php_scope_hold_of(guard)->has_claimed) {
        return;
    }
    /* The outer call lasts longer, so what both use must be its. */
    php_scope_claim_for(guard->outer);
    guard->hold->has_claimed = true;
    guard->is_claiming = true;
    if (guard->rule->uses) {
        guard->rule->uses(guard);
    }
}

static zend_never_inline void make_room(php_scope_call_hold *hold)
{
    zval *claims = safe_emalloc(hold->claim_capacity, 2 * sizeof(zval), 0);
    memcpy(claims, hold->claims, hold->claim_count * sizeof(zval));
    if (hold->claims != hold->usual_claims) {
        efree(hold->claims);
    }
    hold->claims = claims;
    hold->claim_capacity *= 2;
}

static zend_always_inline zval *add_claim(php_scope_call_hold *hold)
{
    if (UNEXPECTED(hold->claim_count == hold->claim_capacity)) {
        make_room(hold);
    }
    return &hold->claims[hold->claim_count++];
}

void php_scope_keep_value(php_scope_call_hold *hold, zval *value)
{
    if (Z_REFCOUNTED_P(value)) {
        zval *claim = add_claim(hold);
        ZVAL_COPY(claim, value);
    }
}

void php_scope_keep_object(php_scope_call_hold *hold, zend_object *object)
{
    zval *claim = add_claim(hold);
    ZVAL_OBJ_COPY(claim, object);
}

/* ---- Turns ---- */

static php_scope_turn *new_turn(zend_ulong key)
{
    php_scope_turn *turn = emalloc(sizeof(*turn));
    *turn = (php_scope_turn){.key = key};
    if (php_scope_is_key_of_socket(key)) {
        php_scope_descriptor_of((int)~key)->turn = turn;
    } else {
        zend_hash_index_add_new_ptr(&php_scope_turns, key, turn);
    }
    return turn;
}

static void free_turn(php_scope_turn *turn)
{
    if (php_scope_is_key_of_socket(turn->key)) {
        php_scope_find_descriptor((int)~turn->key)->turn = NULL;
    } else if (turn->key != DETACHED) {
        zend_hash_index_del(&php_scope_turns, turn->key);
    }
    efree_size(turn, sizeof(*turn));
}

void php_scope_detach_turn(php_scope_descriptor *descriptor)
{
    if (descriptor->turn) {
        descriptor->turn->key = DETACHED;
        descriptor->turn = NULL;
    }
}

static void note_claim(php_scope_call_hold *hold, php_scope_turn *turn, uint32_t relation)
{
    zval *claim = add_claim(hold);
    ZVAL_PTR(claim, turn);
    Z_EXTRA_P(claim) = relation;
}

void php_scope_claim_turn(php_scope_call_hold *hold, zend_ulong key)
{
    php_scope_turn *turn = php_scope_find_turn(key);
    turn = turn ? turn : new_turn(key);
    if (!turn->holder) {
        turn->holder = hold;
        note_claim(hold, turn, HOLDS);
    }
}

/* The next in the queue is only woken. A fiber that has just had its turn may take it again first,
 * so that a write and the read of its answer, or an insert and the question for its id, stay
 * together. */
static void pass_on(php_scope_turn *turn)
{
    php_scope_link *next = php_scope_list_first(&turn->queue);
    if (turn->holder) {
        return;
    }
    if (next) {
        php_scope_wake(&PHP_SCOPE_LINKED(next, php_scope_call_hold, in_queue)->sleeper);
    } else if (!turn->pins) {
        free_turn(turn);
    }
}

void php_scope_join_queue(php_scope_call_hold *hold, php_scope_turn *turn)
{
    hold->awaited = turn;
    php_scope_list_append(&turn->queue, &hold->in_queue);
}

void php_scope_leave_queue(php_scope_call_hold *hold)
{
    php_scope_list_remove(&hold->in_queue);
    php_scope_end_sleep(&hold->sleeper);
    pass_on(hold->awaited);
    hold->awaited = NULL;
}

/* ---- Pins ---- */

bool php_scope_is_pinned(const php_stream *stream)
{
    return stream->in_free == IN_FREE_WHILE_PINNED;
}

void php_scope_pin(php_scope_call_hold *hold, php_stream *stream, zend_ulong key, bool takes_turn)
{
    php_scope_turn *known = php_scope_find_turn(key);
    /* The call itself may be closing it. */
    if (known && known->pins ? known->stream != stream : stream->in_free) {
        if (takes_turn) {
            php_scope_claim_turn(hold, key);
        }
        return;
    }
    php_scope_turn *turn = known ? known : new_turn(key);
    if (!turn->pins++) {
        turn->stream = stream;
        turn->resource = stream->res;
        GC_ADDREF(turn->resource);
        stream->in_free = IN_FREE_WHILE_PINNED;
    }
    takes_turn = takes_turn && !turn->holder;
    turn->holder = takes_turn ? hold : turn->holder;
    note_claim(hold, turn, takes_turn ? PINS | HOLDS : PINS);
}

static void unpin(php_scope_turn *turn)
{
    if (--turn->pins) {
        return;
    }
    php_stream *stream = turn->stream;
    zend_resource *resource = turn->resource;
    pass_on(turn);
    stream->in_free = 0;
    if (!resource->ptr) {
        int how = stream->is_persistent ? PHP_STREAM_FREE_CLOSE_PERSISTENT : PHP_STREAM_FREE_CLOSE;
        php_stream_free(stream, how | PHP_STREAM_FREE_KEEP_RSRC);
    }
    zend_list_delete(resource);
}

/* ---- Letting go ---- */

void php_scope_release_hold(php_scope_call_hold *hold, bool releases_values)
{
    if (hold->awaited) {
        php_scope_leave_queue(hold);
    }
    /* Turns first: what the rest frees may run code that uses the connection. */
    for (zval *claim = hold->claims; claim < hold->claims + hold->claim_count; claim++) {
        if (Z_TYPE_P(claim) == IS_PTR && (Z_EXTRA_P(claim) & HOLDS)) {
            php_scope_turn *turn = Z_PTR_P(claim);
            turn->holder = NULL;
            pass_on(turn);
        }
    }
    for (uint32_t i = 0; releases_values && i < hold->claim_count; i++) {
        zval *claim = &hold->claims[i];
        if (Z_TYPE_P(claim) != IS_PTR) {
            zval_ptr_dtor(claim);
        } else if (Z_EXTRA_P(claim) & PINS) {
            unpin(Z_PTR_P(claim));
        }
    }
    if (hold->claims != hold->usual_claims) {
        efree(hold->claims);
    }
    efree_size(hold, sizeof(*hold));
}

/* pgsql_stmt_execute() frees its last result and then waits, before it forgets it. */
void php_scope_abandon_hold(php_scope_call_hold *hold)
{
    php_scope_list_remove(&hold->in_queue);
    for (zval *claim = hold->claims; claim < hold->claims + hold->claim_count; claim++) {
        if (Z_TYPE_P(claim) == IS_OBJECT) {
            GC_ADD_FLAGS(Z_OBJ_P(claim), IS_OBJ_FREE_CALLED);
        } else if (Z_TYPE_P(claim) == IS_PTR && (Z_EXTRA_P(claim) & PINS)) {
            ((php_scope_turn *)Z_PTR_P(claim))->stream->in_free = 0;
        }
    }
}

void php_scope_open_turns(void)
{
    zend_hash_init(&php_scope_turns, 0, NULL, NULL, false);
    zend_hash_real_init_mixed(&php_scope_turns);
}

void php_scope_close_turns(void)
{
    zend_hash_destroy(&php_scope_turns);
    memset(&php_scope_turns, 0, sizeof(php_scope_turns));
}
