/* stream_select() fails on a descriptor past 1023. Under php-fpm a request never gets one, but here
 * the other requests may have taken all the lower numbers. So such a call is answered by poll(). */
#include "../../user_streams.h"
#include "../await.h"
#include "kinds.h"

#include "php_network.h"

enum { SET_COUNT = 3 };
static const short asked[SET_COUNT] = {POLLIN, POLLOUT, POLLPRI};
static const short answered[SET_COUNT] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};

static php_stream *stream_in_element(zval *element)
{
    ZVAL_DEREF(element);
    return php_scope_stream_in(element);
}

/* -1 if it has none. */
static int descriptor_of(php_stream *stream)
{
    php_socket_t number = -1;
    int how = PHP_STREAM_AS_FD_FOR_SELECT | PHP_STREAM_CAST_INTERNAL;
    return stream && php_stream_cast(stream, how, (void **)&number, false) == SUCCESS ? number : -1;
}

/* A wrapper of the script's is not asked, since it would be asked twice. */
static bool has_high_descriptor(zval *set)
{
    zval *element = NULL;
    ZVAL_DEREF(set);
    if (Z_TYPE_P(set) != IS_ARRAY) {
        return false;
    }
    ZEND_HASH_FOREACH_VAL (Z_ARRVAL_P(set), element) {
        php_stream *stream = stream_in_element(element);
        if (stream && !php_scope_is_user_stream(stream) && descriptor_of(stream) >= FD_SETSIZE) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

/* Returns how many have something to read in PHP's own buffer, and marks them as ready. */
static int list_set(HashTable *set, short event, struct pollfd *fd)
{
    int buffered = 0;
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (set, element) {
        int number = descriptor_of(stream_in_element(element));
        const php_stream *stream = stream_in_element(element);
        bool is_ready = event == POLLIN && stream && stream->writepos > stream->readpos;
        *fd++ = (struct pollfd){number, event, is_ready ? POLLIN : 0};
        buffered += is_ready;
    }
    ZEND_HASH_FOREACH_END();
    return buffered;
}

static zend_array *ready_of(HashTable *set, short events, const struct pollfd *fd)
{
    zend_array *ready = zend_new_array(0);
    zend_ulong index = 0;
    zend_string *key = NULL;
    zval *element = NULL;
    ZEND_HASH_FOREACH_KEY_VAL (set, index, key, element) {
        if ((fd++)->revents & events) {
            ZVAL_DEREF(element);
            Z_TRY_ADDREF_P(element);
            key ? zend_hash_update(ready, key, element)
                : zend_hash_index_update(ready, index, element);
        }
    }
    ZEND_HASH_FOREACH_END();
    return ready;
}

static int await_sets(struct pollfd *fds, nfds_t count, php_scope_time timeout)
{
    int ready = timeout ? php_scope_await(php_scope_direct_guard(), fds, count, timeout)
                        : PHP_SCOPE_UNATTENDED;
    struct timespec span = php_scope_timespec(timeout);
    return ready == PHP_SCOPE_UNATTENDED
               ? ppoll(fds, count, timeout == PHP_SCOPE_NEVER ? NULL : &span, NULL)
               : ready;
}

/* `sets` are the call's own references, so nothing else can change them. */
static zend_long select_sets(zval *const *sets, php_scope_time timeout)
{
    uint32_t starts[SET_COUNT + 1] = {0};
    for (int i = 0; i < SET_COUNT; i++) {
        starts[i + 1] = starts[i] + (sets[i] ? zend_hash_num_elements(Z_ARRVAL_P(sets[i])) : 0);
    }
    struct pollfd *fds = safe_emalloc(starts[SET_COUNT], sizeof(*fds), 0);
    int buffered = 0;
    for (int i = 0; i < SET_COUNT; i++) {
        buffered += sets[i] ? list_set(Z_ARRVAL_P(sets[i]), asked[i], fds + starts[i]) : 0;
    }
    zend_long total = buffered || await_sets(fds, starts[SET_COUNT], timeout) >= 0 ? 0 : -1;
    for (int i = 0; total >= 0 && i < SET_COUNT; i++) {
        if (sets[i]) {
            zend_array *ready = ready_of(Z_ARRVAL_P(sets[i]), answered[i], fds + starts[i]);
            total += zend_hash_num_elements(ready);
            zval_ptr_dtor(sets[i]);
            ZVAL_ARR(sets[i], ready);
        }
    }
    efree(fds);
    return total;
}

static ZEND_NAMED_FUNCTION(select_with_poll)
{
    zval *sets[SET_COUNT] = {NULL};
    zend_long seconds = 0;
    zend_long microseconds = 0;
    bool is_endless = false;
    bool lacks_microseconds = true;
    ZEND_PARSE_PARAMETERS_START(4, 5)
    Z_PARAM_ARRAY_EX2(sets[0], 1, 1, 0)
    Z_PARAM_ARRAY_EX2(sets[1], 1, 1, 0)
    Z_PARAM_ARRAY_EX2(sets[2], 1, 1, 0)
    Z_PARAM_LONG_OR_NULL(seconds, is_endless)
    Z_PARAM_OPTIONAL
    Z_PARAM_LONG_OR_NULL(microseconds, lacks_microseconds)
    ZEND_PARSE_PARAMETERS_END();
    if (is_endless && microseconds) {
        zend_argument_value_error(5, "must be null when argument #4 ($seconds) is null");
        RETURN_THROWS();
    }
    if (seconds < 0 || microseconds < 0) {
        zend_argument_value_error(seconds < 0 ? 4 : 5, "must be greater than or equal to 0");
        RETURN_THROWS();
    }
    seconds = MIN(seconds, ZEND_LONG_MAX / 2) + microseconds / 1000000;
    zend_long total =
        select_sets(sets, is_endless ? PHP_SCOPE_NEVER
                                     : php_scope_time_span(seconds, microseconds % 1000000 * 1000));
    if (total < 0) {
        php_error_docref(NULL, E_WARNING, "Unable to select [%d]: %s", errno, strerror(errno));
        RETURN_FALSE;
    }
    RETURN_LONG(total);
}

ZEND_NAMED_FUNCTION(php_scope_select_streams)
{
    bool is_high = false;
    for (uint32_t i = 1; php_scope_current_instance && i <= MIN(ZEND_NUM_ARGS(), SET_COUNT); i++) {
        is_high = is_high || has_high_descriptor(ZEND_CALL_ARG(execute_data, i));
    }
    php_scope_call_apart(execute_data, return_value,
                         is_high ? select_with_poll : php_scope_own_handler(EX(func)));
}
