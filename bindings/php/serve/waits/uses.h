/* For a rule's `uses`. Before the call, each of these checks that the running code may use the
 * thing now. False means that an Error was thrown, or that the guard has an obstacle to wait for.
 * When the call first lets others run, each claims the thing. */
#ifndef PHP_SCOPE_SERVE_WAITS_USES_H
#define PHP_SCOPE_SERVE_WAITS_USES_H

#include "ownership.h"

#include "php_network.h"

#pragma GCC visibility push(hidden)

/* Counts from 1. Null if there is no such argument. */
static zend_always_inline zval *php_scope_argument(const php_scope_call_guard *guard,
                                                   uint32_t position)
{
    return position <= ZEND_CALL_NUM_ARGS(guard->frame) ? ZEND_CALL_ARG(guard->frame, position)
                                                        : &EG(uninitialized_zval);
}

/* What the last look found, since asking again would be much of what a guard costs. */
extern PHP_SCOPE_PER_THREAD struct php_scope_known_stream_marks {
    int type; /* 0 is no resource's */
    const php_stream_ops *socket_ops;
} php_scope_stream_marks_template;
#define php_scope_stream_marks PHP_SCOPE_THREAD_COPY(php_scope_stream_marks_template)

/* NULL unless it is an open stream. */
php_stream *php_scope_stream_in(const zval *value);
/* -1 unless it is a connection. */
int php_scope_socket_of(const php_stream *stream);
/* False, after throwing, if the socket is not for the running code. */
bool php_scope_may_use_socket(int number);
bool php_scope_may_use_driver_socket(int number);
void php_scope_refuse_busy(void);

bool php_scope_uses_turn(php_scope_call_guard *guard, zend_ulong key);
bool php_scope_uses_socket(php_scope_call_guard *guard, int number);
/* `stream` may be NULL. */
bool php_scope_uses_stream(php_scope_call_guard *guard, php_stream *stream);
/* Any value, if it is a stream. */
bool php_scope_uses_stream_in(php_scope_call_guard *guard, const zval *value);
/* Every stream in a value, or directly in an array. */
bool php_scope_uses_streams_in(php_scope_call_guard *guard, zval *value);
/* A `uses`: the same for each argument. */
bool php_scope_uses_any_stream(php_scope_call_guard *guard);
/* One that only has to stay open, and that others may use meanwhile. */
void php_scope_shares_stream(php_scope_call_guard *guard, php_stream *stream);
void php_scope_shares_context(php_scope_call_guard *guard, php_stream_context *context);
/* An object of the rule's kind. `is_primary` if the connection is its own, as a statement's is not.
 */
bool php_scope_uses_connection(php_scope_call_guard *guard, zend_object *object, bool is_primary);
/* Set for an extension whose streams work through a connection. Such a stream has `label`. */
extern struct php_scope_dependent_streams {
    const char *label;
    const php_scope_kind *kind;
    zend_object *(*connection_of)(const php_stream *stream);
} php_scope_dependent_streams;
/* Any of the instance's persistent connections. */
bool php_scope_uses_persistent(php_scope_call_guard *guard);
/* A connection that the call is about to open, unless it has named one. */
bool php_scope_uses_new_connection(php_scope_call_guard *guard, bool is_persistent);

/* The usual cases, in which the checks have nothing to say: a socket of one's own that nobody else
 * is using, and a plain file while no call is suspended on any. It is not persistent. */
static zend_always_inline bool php_scope_is_plainly_free(const php_scope_call_guard *guard,
                                                         const php_stream *stream)
{
    if (stream->ops != php_scope_stream_marks.socket_ops) {
        return stream->ops == &php_stream_stdio_ops && !zend_hash_num_elements(&php_scope_turns);
    }
    const php_scope_descriptor *descriptor =
        php_scope_find_descriptor(((const php_netstream_data_t *)stream->abstract)->socket);
    return descriptor && !descriptor->turn &&
           (guard->instance ? descriptor->owner == guard->instance->number
                            : !php_scope_current_request && !descriptor->redis_state);
}

/* A `uses`: the first argument, if it is a stream. */
static inline bool php_scope_uses_first_stream(php_scope_call_guard *guard)
{
    const zval *first = php_scope_argument(guard, 1);
    return (Z_TYPE_P(first) == IS_RESOURCE && Z_RES_TYPE_P(first) == php_scope_stream_marks.type &&
            !guard->is_claiming && php_scope_is_plainly_free(guard, Z_RES_VAL_P(first))) ||
           php_scope_uses_stream_in(guard, first);
}

#pragma GCC visibility pop

#endif
