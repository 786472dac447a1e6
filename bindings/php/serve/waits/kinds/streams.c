/* The functions that open, use and close streams. */
#include "../transactions.h"
#include "kinds.h"

#include "ext/standard/file.h"
#include "ext/standard/streamsfuncs.h"
#include "php_network.h"

static php_stream *stream_at(const php_scope_call_guard *guard, uint32_t position)
{
    return php_scope_stream_in(php_scope_argument(guard, position));
}

static bool uses_second(php_scope_call_guard *guard)
{
    return php_scope_uses_stream(guard, stream_at(guard, 2));
}

/* A client that does not block shares its socket on purpose, and keeps track by itself. */
static zend_never_inline bool uses_for_commands(php_scope_call_guard *guard,
                                                const zend_string *bytes)
{
    if (!php_scope_uses_first_stream(guard)) {
        return false;
    }
    const php_stream *stream = guard->is_claiming ? NULL : stream_at(guard, 1);
    int socket = stream ? php_scope_socket_of(stream) : -1;
    if (socket >= 0 && ((const php_netstream_data_t *)stream->abstract)->is_blocked) {
        php_scope_note_commands(socket, bytes);
    }
    return true;
}

/* Predis and its like send each command with fwrite(). */
static inline bool uses_for_writing(php_scope_call_guard *guard)
{
    const zval *bytes = php_scope_argument(guard, 2);
    return Z_TYPE_P(bytes) == IS_STRING && Z_STRVAL_P(bytes)[0] == '*'
               ? uses_for_commands(guard, Z_STR_P(bytes))
               : php_scope_uses_first_stream(guard);
}

/* It flushes the filter, which writes to its stream. */
static bool uses_filtered(php_scope_call_guard *guard)
{
    const zval *value = php_scope_argument(guard, 1);
    const php_stream_filter *filter =
        Z_TYPE_P(value) == IS_RESOURCE && Z_RES_TYPE_P(value) == php_file_le_stream_filter()
            ? Z_RES_VAL_P(value)
            : NULL;
    return !filter || !filter->chain || php_scope_uses_stream(guard, filter->chain->stream);
}

/* The server may log to the file or standard stream that a request is copying to. */
static bool uses_both(php_scope_call_guard *guard)
{
    php_stream *target = stream_at(guard, 2);
    const php_stream_wrapper *wrapper = target ? target->wrapper : NULL;
    bool is_local = wrapper && (wrapper == &php_plain_files_wrapper ||
                                (wrapper->wops->label && strcmp(wrapper->wops->label, "PHP") == 0));
    if (is_local) {
        php_scope_shares_stream(guard, target);
    }
    return php_scope_uses_first_stream(guard) && (is_local || php_scope_uses_stream(guard, target));
}

static bool shares_first(php_scope_call_guard *guard)
{
    php_scope_shares_stream(guard, stream_at(guard, 1));
    return true;
}

/* ---- Opening ---- */

static bool uses_contexts(php_scope_call_guard *guard)
{
    for (uint32_t i = 1; guard->is_claiming && i <= ZEND_CALL_NUM_ARGS(guard->frame); i++) {
        const zval *argument = ZEND_CALL_ARG(guard->frame, i);
        if (Z_TYPE_P(argument) == IS_RESOURCE &&
            Z_RES_TYPE_P(argument) == php_le_stream_context()) {
            php_scope_shares_context(guard, Z_RES_VAL_P(argument));
        }
    }
    php_scope_shares_context(guard, FG(default_context));
    return true;
}

/* It points into each string of an array while it writes that, and another fiber could assign to
 * one that is a reference. */
static bool uses_contexts_and_data(php_scope_call_guard *guard)
{
    const zval *data = php_scope_argument(guard, 2);
    const zval *element = NULL;
    if (Z_TYPE_P(data) == IS_ARRAY) {
        ZEND_HASH_FOREACH_VAL (Z_ARRVAL_P(data), element) {
            guard->must_block |= Z_ISREF_P(element) && Z_REFCOUNT_P(element) > 1;
        }
        ZEND_HASH_FOREACH_END();
    }
    return uses_contexts(guard) && uses_second(guard);
}

/* _php_stream_xport_create() lists a persistent stream before it connects it. */
static bool uses_pool(php_scope_call_guard *guard)
{
    return uses_contexts(guard) && php_scope_uses_persistent(guard);
}

static bool uses_pool_if_asked(php_scope_call_guard *guard)
{
    const zval *flags = php_scope_argument(guard, 5);
    bool may_persist = Z_TYPE_P(flags) == IS_LONG ? Z_LVAL_P(flags) & PHP_STREAM_CLIENT_PERSISTENT
                                                  : Z_TYPE_P(flags) > IS_NULL;
    return may_persist ? uses_pool(guard) : uses_contexts(guard);
}

/* A persistent connection is its borrower's. */
static void own_if_borrowed(php_scope_call_guard *guard, zval *result)
{
    (void)guard;
    const php_stream *stream = php_scope_stream_in(result);
    if (stream && stream->is_persistent && php_scope_socket_of(stream) >= 0) {
        php_scope_own_socket(php_scope_socket_of(stream));
    }
}

/* ---- Closing ---- */

/* The engine leaves a pinned stream as it is. Its last user frees it. */
static void close_if_pinned(php_scope_call_guard *guard, zval *result)
{
    const php_stream *stream = Z_TYPE_P(result) == IS_TRUE ? stream_at(guard, 1) : NULL;
    if (stream && php_scope_is_pinned(stream)) {
        zend_list_close(stream->res);
    }
}

PHP_SCOPE_DEFINE_RULE(using_stream, .uses = php_scope_uses_first_stream)
PHP_SCOPE_DEFINE_RULE(writing, .uses = uses_for_writing)
PHP_SCOPE_DEFINE_RULE(unfiltering, .uses = uses_filtered, .never_suspends = true)
PHP_SCOPE_DEFINE_RULE(using_second, .uses = uses_second)
PHP_SCOPE_DEFINE_RULE(copying, .uses = uses_both)
PHP_SCOPE_DEFINE_RULE(locking, .uses = shares_first)
PHP_SCOPE_DEFINE_RULE(opening, .uses = uses_contexts, .opens = true)
PHP_SCOPE_DEFINE_RULE(describing, .uses = uses_contexts, .opens = true,
                      .around = php_scope_call_with_own_references)
PHP_SCOPE_DEFINE_RULE(putting, .uses = uses_contexts_and_data, .opens = true)
PHP_SCOPE_DEFINE_RULE(borrowing, .uses = uses_pool, .after = own_if_borrowed)
PHP_SCOPE_DEFINE_RULE(connecting, .uses = uses_pool_if_asked, .after = own_if_borrowed)
PHP_SCOPE_DEFINE_RULE(closing, .uses = php_scope_uses_first_stream, .after = close_if_pinned)
PHP_SCOPE_DEFINE_RULE(selecting, .only_watches = true, .around = php_scope_select_streams)

bool php_scope_guard_streams(const zend_module_entry *module)
{
    (void)module;
    php_scope_list_names(NULL,
                         "fread fgets fgetc fgetcsv fscanf feof fpassthru fseek rewind "
                         "fputcsv fprintf vfprintf fflush "
                         "stream_get_contents stream_get_line stream_get_meta_data "
                         "stream_set_blocking socket_set_blocking stream_set_chunk_size "
                         "stream_filter_append stream_filter_prepend "
                         "stream_socket_accept stream_socket_enable_crypto "
                         "stream_socket_recvfrom stream_socket_sendto stream_socket_shutdown",
                         using_stream);
    php_scope_list_names(NULL, "fwrite fputs", writing);
    php_scope_list_names(NULL, "stream_filter_remove", unfiltering);
    php_scope_list_names(NULL, "hash_update_stream", using_second);
    php_scope_list_names(NULL, "stream_copy_to_stream", copying);
    php_scope_list_names(NULL, "flock", locking);
    php_scope_list_names(NULL,
                         "fopen file file_get_contents readfile copy get_headers get_meta_tags "
                         "hash_file md5_file sha1_file fsockopen stream_socket_server",
                         opening);
    php_scope_list_names(NULL, "getimagesize", describing);
    php_scope_list_names(NULL, "file_put_contents", putting);
    php_scope_list_names(NULL, "pfsockopen", borrowing);
    php_scope_list_names(NULL, "stream_socket_client", connecting);
    php_scope_list_names(NULL, "fclose pclose", closing);
    php_scope_list_names(NULL, "stream_select", selecting);
    if (php_scope_module("zlib")) {
        php_scope_list_names(NULL,
                             "gzread gzgets gzgetc gzeof gzpassthru gzseek gzrewind gzwrite gzputs",
                             using_stream);
        php_scope_list_names(NULL, "gzclose", closing);
    }
    if (php_scope_module("bz2")) {
        php_scope_list_names(NULL, "bzread bzwrite bzflush", using_stream);
        php_scope_list_names(NULL, "bzclose", closing);
    }
    return true;
}

void php_scope_note_old_sockets(void)
{
    zval *resource = NULL;
    ZEND_HASH_FOREACH_VAL (&EG(regular_list), resource) {
        const php_stream *stream = php_scope_stream_in(resource);
        if (stream && php_scope_socket_of(stream) >= 0) {
            php_scope_assign_descriptor(php_scope_socket_of(stream), PHP_SCOPE_SOCKET, 0, NULL);
        }
    }
    ZEND_HASH_FOREACH_END();
}
