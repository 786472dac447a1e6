#include "transactions.h"

#include "../request_state.h"

typedef struct transaction {
    const php_scope_kind *kind;
    zend_object *object;
    zend_ulong request;
} transaction;

static PHP_SCOPE_PER_THREAD HashTable *open_transactions; /* by the key of the handle */
static PHP_SCOPE_PER_THREAD php_scope_link open_sockets;
#define open_transactions PHP_SCOPE_THREAD_COPY(open_transactions)
#define open_sockets PHP_SCOPE_THREAD_COPY(open_sockets)

/* A request claims this when it begins one, so that the others need not search as they end. */
static const php_scope_request_state has_begun_any = {.is_not_inherited = true};

void php_scope_follow_transactions(void)
{
    php_scope_add_request_state(&has_begun_any);
}

void php_scope_refuse_transaction(void)
{
    zend_throw_error(NULL, "Cannot use a connection inside another request's open transaction");
}

/* ---- On sockets ---- */

bool php_scope_admit_to_socket(const php_scope_descriptor *socket)
{
    const php_scope_request *request = php_scope_current_request;
    if (!request || request->number != socket->redis_request) {
        php_scope_refuse_transaction();
        return false;
    }
    return true;
}

/* What the root or an instance's boot begins is meant to last. */
void php_scope_note_commands(int socket, const zend_string *bytes)
{
    const php_scope_request *request = php_scope_current_request;
    php_scope_descriptor *descriptor = php_scope_find_descriptor(socket);
    if (!descriptor || !request || request->phase == PHP_SCOPE_ENDED ||
        php_scope_is_boot(request)) {
        return;
    }
    descriptor->redis_state = php_scope_redis_after_writing(descriptor->redis_state, bytes);
    php_scope_list_remove(&descriptor->in_transactions);
    if (descriptor->redis_state) {
        php_scope_claim_state(&has_begun_any);
        descriptor->redis_request = request->number;
        php_scope_list_append(&open_sockets, &descriptor->in_transactions);
    }
}

/* Answers may be unread or on their way, so there is no talking to the server. */
static bool sever_sockets_of(const php_scope_request *request)
{
    bool has_left_any = false;
    for (php_scope_link *link = open_sockets.next; link && link != &open_sockets;) {
        php_scope_descriptor *socket =
            PHP_SCOPE_LINKED(link, php_scope_descriptor, in_transactions);
        link = link->next;
        if (socket->redis_request == request->number) {
            has_left_any = true;
            socket->redis_state = 0;
            php_scope_list_remove(&socket->in_transactions);
            php_scope_sever_socket(socket->number, php_scope_forks);
        }
    }
    return has_left_any;
}

/* ---- On the root's objects ---- */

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

bool php_scope_admit_to_transaction(php_scope_call_guard *guard, const php_scope_kind *kind,
                                    zend_object *object)
{
    const php_scope_request *request = php_scope_current_request;
    zend_ulong key = key_of(kind, object);
    transaction *open = find(key);
    /* The connection may have been closed, and its address used again. */
    if (open && (key_of(open->kind, open->object) != key || !kind->is_in_transaction(object))) {
        forget(key, open);
        open = NULL;
    }
    if (open && (!request || request->number != open->request)) {
        php_scope_refuse_transaction();
        return false;
    }
    /* One that the root began stays the root's. */
    guard->may_change_transaction = kind == guard->rule->kind && request &&
                                    request->phase != PHP_SCOPE_ENDED && !open &&
                                    !kind->is_in_transaction(object);
    return true;
}

void php_scope_note_transaction(const php_scope_kind *kind, zend_object *object)
{
    if (!kind->is_in_transaction(object) || find(key_of(kind, object))) {
        return;
    }
    php_scope_claim_state(&has_begun_any);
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
    if (!php_scope_claimed_state(request, &has_begun_any)) {
        return false;
    }
    bool has_left_any = sever_sockets_of(request);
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
    while (php_scope_list_take(&open_sockets)) {
    }
    zend_ulong key = 0;
    for (transaction *left = NULL; open_transactions && (left = find_of(NULL, &key));) {
        forget(key, left);
    }
    if (open_transactions) {
        zend_array_destroy(open_transactions);
        open_transactions = NULL;
    }
}
