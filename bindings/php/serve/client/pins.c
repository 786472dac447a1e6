/* fclose() refuses a stream that has PHP_STREAM_FLAG_NO_FCLOSE. Several calls can be suspended on
 * one stream, and the flag stays until the last is done. */
#include "pins.h"

ZEND_TLS HashTable *counts; /* by resource handle */

static php_stream *stream_of(const zend_resource *resource)
{
    bool is_stream =
        resource->type == php_file_le_stream() || resource->type == php_file_le_pstream();
    return is_stream ? resource->ptr : NULL;
}

zend_resource *php_scope_pin_stream(php_stream *stream)
{
    if (!counts) {
        counts = zend_new_array(0);
        zend_hash_real_init_mixed(counts);
    }
    zval *count = zend_hash_index_find(counts, stream->res->handle);
    if (count) {
        Z_LVAL_P(count)++;
    } else if (stream->flags & PHP_STREAM_FLAG_NO_FCLOSE) {
        return NULL;
    } else {
        zval one;
        ZVAL_LONG(&one, 1);
        zend_hash_index_add_new(counts, stream->res->handle, &one);
        stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
    }
    return stream->res;
}

void php_scope_unpin_stream(zend_resource *pinned)
{
    if (pinned && --Z_LVAL_P(zend_hash_index_find(counts, pinned->handle)) == 0) {
        zend_hash_index_del(counts, pinned->handle);
        php_stream *stream = stream_of(pinned);
        if (stream) {
            stream->flags &= ~PHP_STREAM_FLAG_NO_FCLOSE;
        }
    }
}

php_scope_pins php_scope_pin_arguments(zend_execute_data *frame)
{
    php_scope_pins pins = {0};
    uint32_t count = ZEND_USER_CODE(frame->func->type) ? 0 : MIN(ZEND_CALL_NUM_ARGS(frame), 2);
    for (uint32_t i = 0; i < count; i++) {
        const zval *argument = ZEND_CALL_ARG(frame, i + 1);
        php_stream *stream =
            Z_TYPE_P(argument) == IS_RESOURCE ? stream_of(Z_RES_P(argument)) : NULL;
        pins.streams[i] = stream ? php_scope_pin_stream(stream) : NULL;
    }
    return pins;
}

void php_scope_unpin_arguments(php_scope_pins pins)
{
    php_scope_unpin_stream(pins.streams[0]);
    php_scope_unpin_stream(pins.streams[1]);
}

static void free_counts(void)
{
    if (counts) {
        zend_array_destroy(counts);
        counts = NULL;
    }
}

const php_scope_feature php_scope_pins_feature = {.post_deactivate = free_counts};
