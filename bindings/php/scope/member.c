/* Members of any kind: fibers, generators and other extensions' coroutines. */
#include "member.h"

scope_member_t *php_scope_member_new(scope_t *scope)
{
    php_scope_foreign_member *foreign = ecalloc(1, sizeof(*foreign));
    php_scope_join(&foreign->member, scope);
    return &foreign->member;
}

scope_status_t php_scope_member_free(scope_member_t *member)
{
    scope_t *scope = scope_member_scope(member);
    scope_status_t status = scope_member_leave(member);
    if (status == SCOPE_OK) {
        efree(member);
        php_scope_release(scope);
    }
    return status;
}

/* Not the scopes on its stack: the call that entered each one holds that. */
void php_scope_member_report(const scope_member_t *member, zend_get_gc_buffer *buffer)
{
    zend_object *owner = php_scope_owner(scope_member_scope(member));
    if (owner) {
        zend_get_gc_buffer_add_obj(buffer, owner);
    }
}

ZEND_METHOD(Fiber, getScope)
{
    ZEND_PARSE_PARAMETERS_NONE();
    scope_t *scope = scope_member_scope(php_scope_member_of(Z_OBJ_P(ZEND_THIS)));
    if (php_scope_check(scope ? SCOPE_OK : SCOPE_ERROR_WRONG_RUNTIME)) {
        RETURN_OBJ_COPY(php_scope_object_of(scope));
    }
}

ZEND_FUNCTION(Scope_members)
{
    zend_object *scope_object = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ_OF_CLASS(scope_object, php_scope_ce)
    ZEND_PARSE_PARAMETERS_END();

    array_init(return_value);
    scope_t *scope = php_scope_of(scope_object);
    for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
        zend_object *object = php_scope_object_of_member(member);
        if (object) {
            GC_ADDREF(object);
            add_next_index_object(return_value, object);
        }
    }
}

void php_scope_leave_while_running(scope_member_t *member)
{
    scope_runtime_abandon(&php_scope_runtime);
    scope_member_leave(member);
}
