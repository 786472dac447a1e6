/* PHP calls the header callback in the middle of a write, while it points into an output buffer.
 * The callback, or another fiber while it is suspended, can change or free that buffer. */
#include "sapi.h"

#include "../client/safe_points.h"

#include "zend_closures.h"

static zif_handler engine_register;
static zend_internal_function stand_in;

static void free_buffer(zval *buffer)
{
    efree(Z_PTR_P(buffer));
}

/* What is being written came from the lowest handler that works, and left that one empty. */
static void set_buffer_aside(php_scope_request *request)
{
    php_output_handler **handlers = zend_stack_base(&OG(handlers));
    int level = 0;
    while (level < OG(handlers).top && (handlers[level]->flags & PHP_OUTPUT_HANDLER_DISABLED)) {
        level++;
    }
    php_output_buffer *buffer = level < OG(handlers).top ? &handlers[level]->buffer : NULL;
    if (buffer && buffer->data && !buffer->used) {
        if (!request->old_buffers) {
            request->old_buffers = zend_new_array(0);
            request->old_buffers->pDestructor = free_buffer;
        }
        zend_hash_next_index_insert_ptr(request->old_buffers, buffer->data);
        buffer->data = emalloc(buffer->size);
    }
}

static ZEND_NAMED_FUNCTION(call_callback)
{
    (void)execute_data, (void)return_value;
    php_scope_request *request = php_scope_current_request;
    if (!request || Z_ISUNDEF(request->header_callback)) {
        return;
    }
    zval callback = request->header_callback;
    zval result;
    ZVAL_UNDEF(&request->header_callback);
    set_buffer_aside(request);
    bool is_flushing = php_scope_is_flushing_buffer();
    if (is_flushing) {
        zend_fiber_switch_block();
    }
    call_user_function(NULL, NULL, &callback, &result, 0, NULL);
    if (is_flushing) {
        zend_fiber_switch_unblock();
    }
    zval_ptr_dtor(&callback);
    zval_ptr_dtor(&result);
}

static ZEND_NAMED_FUNCTION(wrap_register)
{
    php_scope_request *request = php_scope_current_request;
    if (request && SG(headers_sent)) {
        /* PHP would release one that the last callback registered, and leave it in place. */
        zval_ptr_dtor(&SG(callback_func));
        ZVAL_UNDEF(&SG(callback_func));
    }
    engine_register(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (request && Z_TYPE_P(return_value) == IS_TRUE && !SG(headers_sent)) {
        zval old = request->header_callback;
        ZVAL_COPY_VALUE(&request->header_callback, &SG(callback_func));
        zend_create_fake_closure(&SG(callback_func), (zend_function *)&stand_in, NULL, NULL, NULL);
        zval_ptr_dtor(&old);
    }
}

static bool wrap_function(void)
{
    stand_in.type = ZEND_INTERNAL_FUNCTION;
    stand_in.function_name = zend_string_init_interned(ZEND_STRL("{header callback}"), true);
    stand_in.handler = call_callback;
    php_scope_wrap(NULL, "header_register_callback", wrap_register, &engine_register);
    return true;
}

const php_scope_feature php_scope_header_callback_feature = {.startup = wrap_function};
