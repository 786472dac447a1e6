#include "listeners.h"

#include "../engine/exceptions.h"
#include "call.h"

#include "zend_closures.h"

typedef struct event {
    zend_array *listeners;
    uint32_t count;
    zval *arguments;
    uint32_t next;
} event;

void php_scope_add_listener(zend_array **listeners, zend_execute_data *execute_data)
{
    zval *listener = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJECT_OF_CLASS(listener, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    zend_array *old = *listeners;
    /* A call in progress goes on with the list that it had. */
    *listeners = old ? zend_array_dup(old) : zend_new_array(0);
    php_scope_free_listeners(&old);
    Z_ADDREF_P(listener);
    zend_hash_next_index_insert_new(*listeners, listener);
}

static void call_next(void *argument)
{
    event *told = argument;
    zval result;
    call_user_function(NULL, NULL, zend_hash_index_find(told->listeners, told->next++), &result,
                       told->count, told->arguments);
    zval_ptr_dtor(&result);
}

static void call_all(void *argument)
{
    for (event *told = argument; told->next < zend_hash_num_elements(told->listeners);) {
        php_scope_despite_exception(call_next, told);
    }
}

void php_scope_call_listeners(zend_array *listeners, uint32_t count, zval *arguments)
{
    if (listeners) {
        GC_ADDREF(listeners);
        php_scope_run(php_scope_root(), call_all, &(event){listeners, count, arguments, 0});
        zend_array_release(listeners);
    }
}

void php_scope_free_listeners(zend_array **listeners)
{
    zend_array *old = *listeners;
    *listeners = NULL;
    if (old) {
        zend_array_release(old);
    }
}
