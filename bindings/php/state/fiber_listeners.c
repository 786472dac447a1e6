/* Scope\on_fiber(): lets a library hand its own state from a fiber's maker to the fiber. */
#include "../engine/modules.h"
#include "../scope/listeners.h"

#include "fiber_listeners_arginfo.h"

static zif_handler engine_construct;
static PHP_SCOPE_PER_THREAD HashTable *listeners;
#define listeners PHP_SCOPE_THREAD_COPY(listeners)

ZEND_FUNCTION(Scope_on_fiber)
{
    (void)return_value;
    php_scope_add_listener(&listeners, execute_data);
}

static zend_never_inline void construct_and_tell(INTERNAL_FUNCTION_PARAMETERS)
{
    engine_construct(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    /* By position, as a listener may add another. */
    for (uint32_t i = 0; i < zend_hash_num_elements(listeners) && !EG(exception); i++) {
        zval listener = *zend_hash_index_find(listeners, i);
        zval result;
        call_user_function(NULL, NULL, &listener, &result, 1, ZEND_THIS);
        zval_ptr_dtor(&result);
    }
}

static ZEND_NAMED_FUNCTION(construct)
{
    (UNEXPECTED(listeners) ? construct_and_tell : engine_construct)(execute_data, return_value);
}

static bool watch_construction(void)
{
    php_scope_wrap(zend_ce_fiber, "__construct", construct, &engine_construct);
    return php_scope_add_functions(NULL, ext_functions);
}

static void release_listeners(void)
{
    php_scope_free_listeners(&listeners);
}

/* Other extensions' RSHUTDOWN can still run code that adds one. */
static void forget_listeners(void)
{
    listeners = NULL;
}

const php_scope_feature php_scope_fiber_listeners_feature = {
    .startup = watch_construction,
    .activate = forget_listeners,
    .deactivate = release_listeners,
};
