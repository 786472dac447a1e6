#include "held_calls.h"

/* zend_unfinished_execution_gc_ex() does not report an internal frame's arguments, and a debug
 * build asserts that it has no named ones. It sees none, so that a later engine cannot report them
 * a second time. */
HashTable *php_scope_get_gc_around_calls(zend_object_get_gc_t get_gc, zend_object *fiber,
                                         php_scope_call *calls, zval **table, int *count)
{
    for (php_scope_call *call = calls; call; call = call->outer) {
        call->saved_this = call->frame->This;
        ZEND_DEL_CALL_FLAG(call->frame, ZEND_CALL_HAS_EXTRA_NAMED_PARAMS);
        ZEND_CALL_NUM_ARGS(call->frame) = 0;
    }
    HashTable *symbols = get_gc(fiber, table, count);
    for (php_scope_call *call = calls; call; call = call->outer) {
        call->frame->This = call->saved_this;
    }
    return symbols;
}

static void report_call(const php_scope_call *call, zend_get_gc_buffer *buffer)
{
    zend_execute_data *frame = call->frame;
    for (uint32_t position = 1; position <= ZEND_CALL_NUM_ARGS(frame); position++) {
        zend_get_gc_buffer_add_zval(buffer, ZEND_CALL_ARG(frame, position));
    }
    if (ZEND_CALL_INFO(frame) & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS) {
        zval named;
        ZVAL_ARR(&named, frame->extra_named_params);
        zend_get_gc_buffer_add_zval(buffer, &named);
    }
    if (call->held) {
        zend_get_gc_buffer_add_obj(buffer, call->held);
    }
}

void php_scope_report_calls(const php_scope_call *calls, zend_get_gc_buffer *buffer)
{
    for (const php_scope_call *call = calls; call; call = call->outer) {
        report_call(call, buffer);
    }
}
