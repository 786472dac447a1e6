/* Calls the entries of php_scope.h that the example extension does not. */
#include "../../module.h"

#include "ext/scope/php_scope.h"

static const php_scope_api *api;
static scope_key_t value_key, tenant_key, lazy_key;
ZEND_TLS zend_long tenant, lazy;

static void visit_value(void *state, scope_visitor_t *visitor, void *context)
{
    (void)context;
    visitor->value(visitor, state);
}

static void finalize_value(void *state, void *context)
{
    (void)context;
    if (Z_TYPE_P((zval *)state) == IS_STRING) {
        php_printf("finalizing %s\n", Z_STRVAL_P((zval *)state));
    }
}

static void destroy_value(void *state, void *context)
{
    (void)context;
    zval_ptr_dtor(state);
}

static void swap_number(void *out, void *in, void *context)
{
    zend_long *global = context == &tenant_key ? &tenant : &lazy;
    *(zend_long *)out = *global;
    *global = *(zend_long *)in;
}

static const scope_slot_t value_slot = {
    .struct_size = sizeof(scope_slot_t),
    .name = "probe.value",
    .kind = SCOPE_SLOT_LOCAL,
    .state_size = sizeof(zval),
    .finalize = finalize_value,
    .visit = visit_value,
    .destroy = destroy_value,
};

static bool add_number(const char *name, scope_slot_kind_t kind, scope_key_t *key)
{
    scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = name,
        .kind = kind,
        .deferred = kind == SCOPE_SLOT_LOCAL,
        .state_size = sizeof(zend_long),
        .context = key,
        .swap = swap_number,
    };
    return api->register_slot(&slot, key) == SCOPE_OK;
}

static bool start(void)
{
    api = php_scope_find_api();
    return api && api->register_slot(&value_slot, &value_key) == SCOPE_OK &&
           add_number("probe.tenant", SCOPE_SLOT_INHERITED, &tenant_key) &&
           add_number("probe.lazy", SCOPE_SLOT_LOCAL, &lazy_key);
}

static bool check(scope_status_t status)
{
    if (status != SCOPE_OK) {
        zend_throw_error(NULL, "%s", api->status_message(status));
    }
    return status == SCOPE_OK;
}

static ZEND_FUNCTION(probe_put)
{
    (void)return_value;
    zval *value = NULL;
    void *state = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "z", &value) == SUCCESS &&
        check(api->drop(api->current(), value_key)) &&
        check(api->get(api->current(), value_key, &state))) {
        ZVAL_COPY((zval *)state, value);
    }
}

static ZEND_FUNCTION(probe_peek)
{
    ZEND_PARSE_PARAMETERS_NONE();
    zval *state = api->peek(api->current(), value_key);
    if (state) {
        RETURN_COPY(state);
    }
}

/* With an argument, gives the current scope a tenant of its own. */
static ZEND_FUNCTION(probe_tenant)
{
    zend_long own = 0;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|l", &own) == SUCCESS && own &&
        check(api->claim(api->current(), tenant_key, NULL))) {
        tenant = own;
    }
    RETURN_LONG(tenant);
}

static ZEND_FUNCTION(probe_count_lazily)
{
    ZEND_PARSE_PARAMETERS_NONE();
    if (check(api->load(api->current(), lazy_key))) {
        RETURN_LONG(++lazy);
    }
}

static void call(void *callable)
{
    zval result;
    call_user_function(NULL, NULL, callable, &result, 0, NULL);
    zval_ptr_dtor(&result);
}

/* False if the object is not a Scope. */
static ZEND_FUNCTION(probe_run)
{
    zval *object = NULL;
    zval *callable = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "oz", &object, &callable) == SUCCESS) {
        scope_t *scope = api->from_object(Z_OBJ_P(object));
        if (scope) {
            api->run(scope, call, callable);
        }
        RETURN_BOOL(scope != NULL);
    }
}

static ZEND_FUNCTION(probe_current_and_root)
{
    ZEND_PARSE_PARAMETERS_NONE();
    array_init(return_value);
    scope_t *scopes[] = {api->current(), api->root()};
    for (size_t i = 0; i < 2; i++) {
        zend_object *object = api->object(scopes[i]);
        GC_ADDREF(object);
        add_next_index_object(return_value, object);
    }
}

static ZEND_FUNCTION(probe_register_late)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    scope_key_t key = 0;
    check(api->register_slot(&value_slot, &key));
}

static ZEND_FUNCTION(probe_leak)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(emalloc(4321) != NULL);
}

/* clang-format off */
static const zend_function_entry functions[] = {
    ZEND_FE(probe_put, any_arguments)
    ZEND_FE(probe_peek, any_arguments)
    ZEND_FE(probe_tenant, any_arguments)
    ZEND_FE(probe_count_lazily, any_arguments)
    ZEND_FE(probe_run, any_arguments)
    ZEND_FE(probe_current_and_root, any_arguments)
    ZEND_FE(probe_register_late, any_arguments)
    ZEND_FE(probe_leak, any_arguments)
    ZEND_FE_END
};
/* clang-format on */

/* Optional, so that php_scope_find_api() is the one to notice that it is missing. */
TEST_MODULE(probe, functions, start(), ZEND_MOD_OPTIONAL("scope"))
