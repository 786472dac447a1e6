/* The table of php_scope.h, which other extensions call. */
#include "api.h"

#include "boundary.h"
#include "call.h"
#include "member.h"
#include "vm_stack.h"

/* Other extensions start after this one, so theirs are the last keys. */
static scope_key_t first_key;
static scope_key_t last_key;

static scope_status_t register_slot(const scope_slot_t *slot, scope_key_t *key)
{
    scope_status_t status = scope_registry_add(php_scope_registry, slot, key);
    if (status == SCOPE_OK) {
        last_key = *key;
        first_key = first_key ? first_key : *key;
    }
    return status;
}

static void finalize_root(void)
{
    zend_try
    {
        scope_finalize(php_scope_root());
    }
    zend_end_try();
    php_scope_recover();
}

/* The root scope outlives the engine's objects and resources, which this state may hold. */
static void end_foreign_root_state(void)
{
    if (!first_key) {
        return;
    }
    finalize_root();
    for (scope_key_t key = last_key; key >= first_key; key--) {
        scope_drop(php_scope_root(), key);
    }
}

const php_scope_feature php_scope_api_feature = {.deactivate = end_foreign_root_state};

static scope_t *current(void)
{
    return php_scope_current();
}

static scope_t *root(void)
{
    return php_scope_root();
}

static scope_t *from_object(zend_object *object)
{
    return object->ce == php_scope_ce ? php_scope_of(object) : NULL;
}

static scope_member_t *join(scope_t *scope)
{
    php_scope_trusts_any_stack = true;
    return php_scope_member_new(scope);
}

static scope_status_t resume(scope_member_t *member)
{
    return scope_resume(&php_scope_runtime, member);
}

static scope_status_t suspend(scope_member_t *member)
{
    scope_status_t status = scope_suspend(&php_scope_runtime, member);
    php_scope_cross_boundary(NULL);
    return status;
}

/* These two stand until serve/ replaces them. */
static scope_status_t register_nothing(const php_scope_request_callbacks *hooks, scope_key_t *key)
{
    (void)hooks;
    *key = 0;
    return SCOPE_OK;
}

static void *find_nothing(scope_key_t key)
{
    (void)key;
    return NULL;
}

const size_t php_scope_size = sizeof(php_scope);

php_scope_api php_scope = {
    .version = PHP_SCOPE_API_VERSION,
    .register_slot = register_slot,
    .current = current,
    .root = root,
    .object = php_scope_object_of,
    .from_object = from_object,
    .run = php_scope_run,
    .get = scope_get,
    .peek = scope_peek,
    .claim = scope_claim,
    .drop = scope_drop,
    .load = scope_load,
    .status_message = scope_status_message,
    .join = join,
    .leave = php_scope_member_free,
    .resume = resume,
    .suspend = suspend,
    .report = php_scope_member_report,
    .register_request_state = register_nothing,
    .request_state = find_nothing,
};
