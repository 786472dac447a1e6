/* The way into php-memcached: a persistent connection is not lent again while an object has it. */
#include "../../engine/private/memcached.h"
#include "connections.h"

static zif_handler engine_construct;

static ZEND_NAMED_FUNCTION(wrap_construct)
{
    zend_object *object = Z_OBJ_P(ZEND_THIS);
    const engine_memcached *front = (void *)((char *)object - object->handlers->offset);
    engine_construct(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (php_scope_current_request && ZEND_NUM_ARGS()) {
        php_scope_note_referrer(object, front->connection);
    }
}

static bool wrap_constructor(void)
{
    zend_class_entry *ce = php_scope_find_class("memcached");
    if (ce) {
        php_scope_wrap(ce, "__construct", wrap_construct, &engine_construct);
    }
    return true;
}

const php_scope_feature php_scope_ext_memcached_feature = {
    .module = "memcached",
    .startup = wrap_constructor,
};
