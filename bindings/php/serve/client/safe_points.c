/* Where a request may be suspended. */
#include "safe_points.h"

bool php_scope_can_suspend(void)
{
    const zend_fiber *fiber = EG(active_fiber);
    /* The compiler's state is not a fiber's own. An error handler can run in the middle of it. */
    return !zend_fiber_switch_blocked() && !EG(exception) && !CG(active_op_array) &&
           !CG(current_linking_class) && !(fiber && (fiber->flags & ZEND_FIBER_FLAG_DESTROYED));
}

/* Functions that hold nothing across their output that other code could free, except the streams
 * among their arguments. var_dump(), for one, holds a place in a table. */
static bool is_safe_function(const zend_function *function)
{
    static const char *const names[] = {
        "flush",     "fwrite",   "readfile", "fpassthru",    "stream_copy_to_stream",
        "fputs",     "fputcsv",  "printf",   "vprintf",      "file_put_contents",
        "fprintf",   "vfprintf", "fflush",   "ob_end_flush", "ob_get_flush",
        "ob_flush",  "passthru", "system",   "gzpassthru",   "readgzfile",
        "curl_exec",
    };
    const zend_class_entry *class = function->common.scope;
    if (!function->common.function_name ||
        (class && !zend_string_equals_literal(class->name, "SplFileObject"))) {
        return false;
    }
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        if (strcmp(ZSTR_VAL(function->common.function_name), names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_safe_frame(const php_scope_request *request, const zend_execute_data *frame)
{
    if (!frame || !frame->func || PG(during_request_startup)) {
        return false;
    }
    return ZEND_USER_CODE(frame->func->type)
               ? frame->opline->opcode == ZEND_ECHO
               : frame == request->frame || is_safe_function(frame->func);
}

bool php_scope_is_flushing_buffer(void)
{
    php_output_handler **top = zend_stack_top(&OG(handlers));
    return OG(active) != (top ? *top : NULL);
}

bool php_scope_is_safe_point(const php_scope_request *request)
{
    return !OG(running) && !php_scope_is_flushing_buffer() && !request->is_in_fatal_error &&
           is_safe_frame(request, EG(current_execute_data)) && php_scope_can_suspend();
}

bool php_scope_is_own_fiber(const php_scope_request *request)
{
    const zend_fiber *fiber = EG(active_fiber);
    return EG(current_fiber_context) == request->context ||
           (fiber && !php_scope_is_collector(fiber) &&
            php_scope_request_of(scope_member_scope(php_scope_member_of(&fiber->std))) == request);
}

static php_stream *stream_argument(zend_execute_data *frame, uint32_t position)
{
    zval *argument = ZEND_CALL_ARG(frame, position);
    return Z_TYPE_P(argument) == IS_RESOURCE && Z_RES_TYPE_P(argument) == php_file_le_stream()
               ? Z_RES_VAL_P(argument)
               : NULL;
}

uint32_t php_scope_pin_streams(zend_execute_data *frame)
{
    uint32_t pinned = 0;
    uint32_t count = ZEND_USER_CODE(frame->func->type) ? 0 : MIN(ZEND_CALL_NUM_ARGS(frame), 2);
    for (uint32_t position = 1; position <= count; position++) {
        php_stream *stream = stream_argument(frame, position);
        if (stream && !(stream->flags & PHP_STREAM_FLAG_NO_FCLOSE)) {
            stream->flags |= PHP_STREAM_FLAG_NO_FCLOSE;
            pinned |= position;
        }
    }
    return pinned;
}

void php_scope_unpin_streams(zend_execute_data *frame, uint32_t pinned)
{
    for (uint32_t position = 1; position <= 2; position++) {
        php_stream *stream = pinned & position ? stream_argument(frame, position) : NULL;
        if (stream) {
            stream->flags &= ~PHP_STREAM_FLAG_NO_FCLOSE;
        }
    }
}
