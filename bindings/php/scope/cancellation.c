#include "cancellation.h"

#include "zend_exceptions.h"

zend_class_entry *php_scope_cancelled_ce;

/* Only a cancelled scope has this state: its reason. */
static scope_key_t key;

static void visit_reason(void *reason, scope_visitor_t *visitor, void *context)
{
    (void)context;
    visitor->value(visitor, reason);
}

static void destroy_reason(void *reason, void *context)
{
    (void)context;
    zval_ptr_dtor(reason);
}

bool php_scope_register_cancellation(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "cancellation",
        .kind = SCOPE_SLOT_LOCAL,
        .state_size = sizeof(zval),
        .visit = visit_reason,
        .destroy = destroy_reason,
    };
    return php_scope_add_slot(&slot, &key);
}

bool php_scope_is_cancelled(scope_t *scope)
{
    return scope_peek(scope, key);
}

bool php_scope_mark_cancelled(scope_t *scope, zval *reason)
{
    void *state = NULL;
    if (php_scope_is_cancelled(scope) || !php_scope_check(scope_get(scope, key, &state))) {
        return false;
    }
    ZVAL_COPY((zval *)state, reason);
    return true;
}

zend_object *php_scope_new_cancelled(scope_t *scope, zend_execute_data *frame)
{
    zend_execute_data *running = EG(current_execute_data);
    zval cancelled;
    EG(current_execute_data) = frame;
    object_init_ex(&cancelled, php_scope_cancelled_ce);
    EG(current_execute_data) = running;

    zend_update_property_string(zend_ce_error, Z_OBJ(cancelled), ZEND_STRL("message"),
                                "The scope was cancelled");
    zval *reason = scope ? scope_peek(scope, key) : NULL;
    if (reason) {
        zend_update_property(zend_ce_error, Z_OBJ(cancelled), ZEND_STRL("previous"), reason);
    }
    return Z_OBJ(cancelled);
}
