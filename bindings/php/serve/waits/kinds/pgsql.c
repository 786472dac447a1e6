/* ext/pgsql. */
#include "../../../engine/private/pgsql.h"
#include "kinds.h"

static php_scope_known_class classes[] = {
    {.name = "pgsql\\connection", .is_primary = true, .talks_when_freed = true},
    {.name = "pgsql\\lob"},
    {.name = "pgsql\\result"},
    {0},
};

/* All three start with their PGconn, which only a connection clears when it is closed. */
static void *handle_of(zend_object *object)
{
    return ((engine_pgsql_link *)php_scope_front_of(object))->connection;
}

static bool is_in_transaction(zend_object *object)
{
    enum { IDLE = 0, UNKNOWN = 4 };
    void *handle = object->ce == classes[0].ce ? handle_of(object) : NULL;
    int status = handle ? php_scope_libpq.transaction_status(handle) : IDLE;
    return status != IDLE && status != UNKNOWN;
}

static void roll_back(zend_object *object)
{
    php_scope_libpq.free_result(php_scope_libpq.execute(handle_of(object), "ROLLBACK"));
}

static const php_scope_kind pgsql = {
    .classes = classes,
    .handle_of = handle_of,
    .is_in_transaction = is_in_transaction,
    .roll_back = roll_back,
};

static const zend_module_entry *pgsql_module;

static bool uses_link(php_scope_call_guard *guard)
{
    if (php_scope_class_of(&pgsql, php_scope_argument(guard, 1))) {
        return php_scope_uses_arguments(guard);
    }
    if (!guard->is_claiming) {
        const engine_pgsql_globals *globals = php_scope_module_globals(pgsql_module);
        guard->object = globals->default_link;
    }
    return !guard->object || php_scope_uses_connection(guard, guard->object, true);
}

static bool uses_new(php_scope_call_guard *guard)
{
    return php_scope_uses_new_connection(guard, false);
}

static bool uses_pool(php_scope_call_guard *guard)
{
    return php_scope_uses_new_connection(guard, true);
}

#define PGSQL_RULE .kind = &pgsql, .has_driver = true
PHP_SCOPE_DEFINE_RULE(using_link, PGSQL_RULE, .uses = uses_link)
PHP_SCOPE_DEFINE_RULE(connecting, PGSQL_RULE, .uses = uses_new, .after = php_scope_after_opening)
PHP_SCOPE_DEFINE_RULE(borrowing, PGSQL_RULE, .uses = uses_pool, .after = php_scope_after_opening)

/* These only read what has arrived. */
static bool needs_no_link(const zend_function_entry *entry)
{
    return (entry->num_args && strcmp(entry->arg_info[1].name, "result") == 0) ||
           strcmp(entry->fname, "pg_unescape_bytea") == 0;
}

bool php_scope_guard_pgsql(const zend_module_entry *module)
{
    if (!php_scope_libpq.free_result) {
        return false;
    }
    pgsql_module = module;
    php_scope_learn_classes(&using_link_rule);
    php_scope_list_names(NULL, "pg_connect", connecting);
    php_scope_list_names(NULL, "pg_pconnect", borrowing);
    php_scope_list_names(NULL, "pg_field_type pg_fieldtype pg_field_table", using_link);
    php_scope_list_module(module, using_link, needs_no_link);
    return true;
}
