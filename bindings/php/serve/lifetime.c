/* The values that a parked request holds: showing them to the collector, and freeing them. */
#include "lifetime.h"

#include "client/backlog.h"
#include "request_state.h"
#include "sapi/sapi.h"

#include "rfc1867.h"

static void visit_object(scope_visitor_t *visitor, zend_object *object)
{
    if (object) {
        zval value;
        ZVAL_OBJ(&value, object);
        visitor->value(visitor, &value);
    }
}

static void visit_values(scope_visitor_t *visitor, zval *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        visitor->value(visitor, &values[i]);
    }
}

static void visit_output(scope_visitor_t *visitor, const zend_output_globals *output)
{
    php_output_handler **handlers = output->handlers.elements;
    for (int i = 0; i < output->handlers.top; i++) {
        if (handlers[i]->flags & PHP_OUTPUT_HANDLER_USER) {
            visitor->value(visitor, &handlers[i]->func.user->zoh);
        }
    }
}

static void visit_shutdown_functions(scope_visitor_t *visitor, HashTable *functions)
{
    php_shutdown_function_entry *entry = NULL;
    ZEND_HASH_FOREACH_PTR (functions, entry) {
        visit_object(visitor, entry->fci_cache.object);
#if PHP_SCOPE_SHUTDOWN_ENTRY_HAS_PARAMS
        visit_object(visitor, entry->fci_cache.closure);
        visit_values(visitor, entry->params, entry->param_count);
#else
        visitor->value(visitor, &entry->fci.function_name);
        visit_values(visitor, entry->fci.params, entry->fci.param_count);
#endif
    }
    ZEND_HASH_FOREACH_END();
}

void php_scope_visit_request(void *state, scope_visitor_t *visitor, void *context)
{
    (void)context;
    php_scope_request *request = state;
    php_scope_globals *parked = &request->parked;
    visit_object(visitor, request->failure);
    visit_object(visitor, request->courier);
    visitor->value(visitor, &request->boot_error_handler);
    visitor->value(visitor, &request->boot_exception_handler);
    visitor->value(visitor, &request->header_callback);
    visitor->value(visitor, &parked->callback_func);
    visitor->value(visitor, &parked->env_variable);
    visitor->value(visitor, &parked->user_error_handler);
    visitor->value(visitor, &parked->user_exception_handler);
    visit_values(visitor, parked->user_error_handlers.elements, parked->user_error_handlers.top);
    visit_values(visitor, parked->user_exception_handlers.elements,
                 parked->user_exception_handlers.top);
    php_scope_visit_states(request, visitor);
    visit_output(visitor, &parked->output);
    visit_output(visitor, &request->other_output);
    if (parked->user_shutdown_function_names) {
        visit_shutdown_functions(visitor, parked->user_shutdown_function_names);
    }
}

static void free_block(void *block)
{
    if (block) {
        efree(block);
    }
}

static void free_string(zend_string *string)
{
    if (string) {
        zend_string_release(string);
    }
}

static void free_output(zend_output_globals *output)
{
    php_output_handler **handlers = output->handlers.elements;
    for (int i = output->handlers.top; i-- > 0;) {
        php_output_handler_free(&handlers[i]);
    }
    free_block(handlers);
    free_string(output->output_start_filename);
}

static void free_sapi(php_scope_globals *parked)
{
    if (parked->rfc1867_uploaded_files) {
        HashTable *current = SG(rfc1867_uploaded_files);
        SG(rfc1867_uploaded_files) = parked->rfc1867_uploaded_files;
        destroy_uploaded_files_hash();
        SG(rfc1867_uploaded_files) = current;
    }
    zend_llist_destroy(&parked->sapi_headers.headers);
    free_block(parked->sapi_headers.mimetype);
    free_block(parked->sapi_headers.http_status_line);
    free_block(parked->request_info.auth_user);
    free_block(parked->request_info.auth_password);
    free_block(parked->request_info.auth_digest);
    free_block(parked->request_info.content_type_dup);
    free_block(parked->request_info.current_user);
    i_zval_ptr_dtor(&parked->callback_func);
    i_zval_ptr_dtor(&parked->env_variable);
}

static void free_handlers(php_scope_globals *parked)
{
    i_zval_ptr_dtor(&parked->user_error_handler);
    i_zval_ptr_dtor(&parked->user_exception_handler);
    free_block(parked->user_error_handlers_error_reporting.elements);
    php_scope_free_handler_stack(&parked->user_error_handlers);
    php_scope_free_handler_stack(&parked->user_exception_handlers);
    i_zval_ptr_dtor(&parked->last_fatal_error_backtrace);
    free_string(parked->last_error_message);
    free_string(parked->last_error_file);
    if (parked->user_shutdown_function_names) {
        zend_hash_destroy(parked->user_shutdown_function_names);
        FREE_HASHTABLE(parked->user_shutdown_function_names);
    }
}

void php_scope_destroy_request(void *state, void *context)
{
    (void)context;
    php_scope_request *request = state;
    php_scope_globals *parked = &request->parked;
    free_output(&parked->output);
    free_output(&request->other_output);
    free_sapi(parked);
    free_handlers(parked);
    php_scope_free_ini(&parked->ini);
    php_scope_destroy_states(request);
    /* Shutdown frees contexts before it frees scopes. */
    if (parked->default_context && !(EG(flags) & EG_FLAGS_IN_RESOURCE_SHUTDOWN)) {
        zend_list_delete(parked->default_context->res);
    }

    php_scope_backlog_clear(&request->backlog);
    php_scope_backlog_clear(&request->ahead);
    php_scope_release_object(&request->failure);
    php_scope_release_object(&request->courier);
    i_zval_ptr_dtor(&request->boot_error_handler);
    i_zval_ptr_dtor(&request->boot_exception_handler);
    php_scope_drop_body(request);
    i_zval_ptr_dtor(&request->header_callback);
    if (request->old_buffers) {
        zend_hash_release(request->old_buffers);
    }
    php_scope_release_array(&request->exits);
    php_scope_release_array(&request->headers);
    php_scope_release_array(&request->variables);
}
