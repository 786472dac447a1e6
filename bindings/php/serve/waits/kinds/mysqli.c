/* ext/mysqli. */
#include "kinds.h"

#if __has_include("ext/mysqli/php_mysqli_structs.h")
#include "ext/mysqli/php_mysqli_structs.h"

static void free_but_resource(zend_object *object, zend_object *remains,
                              zend_object_free_obj_t free)
{
    php_mysqli_fetch_object(remains)->ptr = php_mysqli_fetch_object(object)->ptr;
    php_mysqli_fetch_object(object)->ptr = NULL;
    free(object);
}

static void free_statement(zend_object *remains, zend_object *owner);
static void free_result(zend_object *remains, zend_object *owner);

enum { LINK, STATEMENT, RESULT };
#define TALKING .reads_connection = true, .talks_when_freed = true
static php_scope_known_class classes[] = {
    [LINK] = {.name = "mysqli", TALKING, .is_primary = true},
    [STATEMENT] = {.name = "mysqli_stmt",
                   TALKING,
                   .free_but = free_but_resource,
                   .free_remains = free_statement},
    [RESULT] = {.name = "mysqli_result",
                TALKING,
                .free_but = free_but_resource,
                .free_remains = free_result},
    {0},
};

static void free_statement(zend_object *remains, zend_object *owner)
{
    (void)owner;
    classes[STATEMENT].engine.free_obj(remains);
}

static void free_result(zend_object *remains, zend_object *owner)
{
    (void)owner;
    classes[RESULT].engine.free_obj(remains);
}

/* A buffered result has no more use for its connection. */
static void *handle_of(zend_object *object)
{
    const MYSQLI_RESOURCE *resource = php_mysqli_fetch_object(object)->ptr;
    const zend_class_entry *base = php_scope_base_of(object->ce);
    if (!resource || !resource->ptr) {
        return NULL;
    }
    if (base == classes[LINK].ce) {
        const MYSQLND *link = ((MY_MYSQL *)resource->ptr)->mysql;
        return link ? link->data : NULL;
    }
    if (base == classes[STATEMENT].ce) {
        const MYSQLND_STMT *statement = ((MY_STMT *)resource->ptr)->stmt;
        return statement && statement->data ? statement->data->conn : NULL;
    }
    const MYSQLND_RES *result = resource->ptr;
    return result->stored_data ? NULL : result->conn;
}

static bool is_in_transaction(zend_object *object)
{
    const MYSQLND_CONN_DATA *connection = handle_of(object);
    return connection && connection->state.state != CONN_QUIT_SENT &&
           (connection->upsert_status->server_status & SERVER_STATUS_IN_TRANS);
}

static void roll_back(zend_object *object)
{
    MYSQLND_CONN_DATA *connection = handle_of(object);
    connection->m->tx_commit_or_rollback(connection, false, TRANS_COR_NO_OPT, NULL);
}

static const php_scope_kind mysqli = {
    .classes = classes,
    .handle_of = handle_of,
    .is_in_transaction = is_in_transaction,
    .roll_back = roll_back,
};

/* A persistent link is in one object at a time, so it shares nothing. */
static bool uses_new(php_scope_call_guard *guard)
{
    return php_scope_uses_arguments(guard) && php_scope_uses_new_connection(guard, false);
}

static bool uses_link(php_scope_call_guard *guard, zval *value)
{
    return php_scope_class_of(&mysqli, value) != &classes[LINK] ||
           php_scope_uses_connection(guard, Z_OBJ_P(value), true);
}

static bool uses_selected(php_scope_call_guard *guard)
{
    return php_scope_uses_selected(guard, uses_link);
}

#define MYSQLI_RULE .kind = &mysqli, .has_driver = true
static const php_scope_rule reading = {MYSQLI_RULE, .uses = php_scope_uses_own_object};
PHP_SCOPE_DEFINE_RULE(using_link, MYSQLI_RULE, .uses = php_scope_uses_arguments)
PHP_SCOPE_DEFINE_RULE(connecting, MYSQLI_RULE, .uses = uses_new, .after = php_scope_after_opening)
PHP_SCOPE_DEFINE_RULE(polling, .kind = &mysqli, .uses = uses_selected, .only_watches = true,
                      .around = php_scope_call_with_own_references)

bool php_scope_guard_mysqli(const zend_module_entry *module)
{
    php_scope_learn_classes(&reading);
    php_scope_list_names(NULL, "mysqli_init mysqli_connect mysqli_real_connect", connecting);
    php_scope_list_names(classes[LINK].ce, "__construct init connect real_connect", connecting);
    php_scope_list_names(NULL, "mysqli_poll", polling);
    php_scope_list_names(classes[LINK].ce, "poll", polling);
    php_scope_list_module(module, using_link, NULL);
    for (int i = LINK; i <= RESULT; i++) {
        php_scope_list_methods(classes[i].ce, using_link);
    }
    return true;
}

#else

bool php_scope_guard_mysqli(const zend_module_entry *module)
{
    (void)module;
    return false;
}

#endif
