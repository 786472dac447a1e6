#include "transactions.h"

typedef struct transaction {
    const php_scope_kind *kind;
    zend_object *object;
    zend_ulong request;
} transaction;

ZEND_TLS HashTable *open_transactions; /* by the key of the handle */

static zend_ulong key_of(const php_scope_kind *kind, zend_object *object)
{
    return php_scope_key_of(php_scope_handle_of(kind, object));
}

static transaction *find(zend_ulong key)
{
    return open_transactions ? zend_hash_index_find_ptr(open_transactions, key) : NULL;
}

static void forget(zend_ulong key, transaction *ended)
{
    zend_object *object = ended->object;
    zend_hash_index_del(open_transactions, key);
    efree(ended);
    OBJ_RELEASE(object);
}

bool php_scope_admit_to_transaction(php_scope_call_guard *guard, zend_object *object)
{
    const php_scope_kind *kind = guard->rule->kind;
    const php_scope_request *request = php_scope_current_request;
    zend_ulong key = key_of(kind, object);
    transaction *open = find(key);
    /* The connection may have been closed, and its address used again. */
    if (open && (key_of(open->kind, open->object) != key || !kind->is_in_transaction(object))) {
        forget(key, open);
        open = NULL;
    }
    if (open && (!request || request->number != open->request)) {
        zend_throw_error(NULL, "Cannot use a connection inside another request's open transaction");
        return false;
    }
    /* One that the root began stays the root's. */
    guard->may_change_transaction =
        request && request->phase != PHP_SCOPE_ENDED && !open && !kind->is_in_transaction(object);
    return true;
}

void php_scope_note_transaction(const php_scope_kind *kind, zend_object *object)
{
    if (!kind->is_in_transaction(object) || find(key_of(kind, object))) {
        return;
    }
    transaction *begun = emalloc(sizeof(*begun));
    *begun = (transaction){kind, object, php_scope_current_request->number};
    GC_ADDREF(object);
    open_transactions = open_transactions ? open_transactions : zend_new_array(0);
    zend_hash_index_add_new_ptr(open_transactions, key_of(kind, object), begun);
}

/* `request` is NULL for any. */
static transaction *find_of(const php_scope_request *request, zend_ulong *key)
{
    transaction *open = NULL;
    ZEND_HASH_FOREACH_NUM_KEY_PTR(open_transactions, *key, open)
    {
        if (!request || open->request == request->number) {
            return open;
        }
    }
    ZEND_HASH_FOREACH_END();
    return NULL;
}

bool php_scope_end_transactions(const php_scope_request *request)
{
    bool has_left_any = false;
    zend_ulong key = 0;
    for (transaction *left = NULL; open_transactions && (left = find_of(request, &key));) {
        if (key_of(left->kind, left->object) == key &&
            left->kind->is_in_transaction(left->object)) {
            has_left_any = true;
            left->kind->roll_back(left->object);
        }
        forget(key, left);
    }
    return has_left_any;
}

void php_scope_forget_transactions(void)
{
    zend_ulong key = 0;
    for (transaction *left = NULL; open_transactions && (left = find_of(NULL, &key));) {
        forget(key, left);
    }
    if (open_transactions) {
        zend_array_destroy(open_transactions);
        open_transactions = NULL;
    }
}
