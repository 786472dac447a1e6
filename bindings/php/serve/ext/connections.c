/* Lends each persistent connection to one request at a time.
 *
 * Extensions find their connections by name in EG(persistent_list), so those that are not the
 * current request's go by another name. They stay in that list: a stream that closes looks for
 * itself there. */
#include "connections.h"

typedef struct connection {
    struct connection *next;
    zend_resource *entry; /* NULL once its extension has removed it */
    const php_scope_connection_kind *kind;
    zend_string *name;
    zend_string *alias;
    bool is_visible;
} connection;

/* Connections that cycles keep from the pool, before the collector is first asked for them. */
enum { TOLERATED = 8 };

ZEND_TLS struct {
    dtor_func_t engine_destructor;
    HashTable known; /* by entry; NULL for those that all requests see */
    HashTable idle;  /* lists, by name */
    connection *visible;
    connection *returned;
    connection *referenced;
    uint32_t uncollectable;
} pool;

static void push(connection **list, connection *item)
{
    item->next = *list;
    *list = item;
}

static void close_hidden(connection *item)
{
    zend_hash_del(&EG(persistent_list), item->alias);
}

/* NULL when the list is empty. Frees those whose entries have gone. */
static connection *pop(connection **list)
{
    while (*list) {
        connection *item = *list;
        *list = item->next;
        if (item->entry) {
            return item;
        }
        zend_string_release(item->name);
        zend_string_release(item->alias);
        pefree(item, true);
    }
    return NULL;
}

static void destroy_entry(zval *entry)
{
    zend_ulong address = (uintptr_t)Z_PTR_P(entry);
    const zval *known = zend_hash_index_find(&pool.known, address);
    if (known) {
        connection *item = Z_PTR_P(known);
        php_scope_watched.other_connections -= !item || !item->is_visible;
        if (item) {
            item->entry = NULL;
        }
        zend_hash_index_del(&pool.known, address);
    }
    pool.engine_destructor(entry);
}

static void set_visible(connection *item, bool is_visible)
{
    HashTable *list = &EG(persistent_list);
    if (item->is_visible != is_visible &&
        zend_hash_set_bucket_key(
            list, (Bucket *)zend_hash_find(list, is_visible ? item->alias : item->name),
            is_visible ? item->name : item->alias)) {
        item->is_visible = is_visible;
        php_scope_watched.other_connections += is_visible ? -1 : 1;
    }
}

/* NULL if it stays where all requests see it. */
static connection *adopt(zend_resource *entry, zend_string *name)
{
    const php_scope_connection_kind *kind = name ? php_scope_kind_of(entry, name) : NULL;
    connection *item = kind ? pemalloc(sizeof(*item), true) : NULL;
    zval known;
    ZVAL_PTR(&known, item);
    zend_hash_index_add_new(&pool.known, (uintptr_t)entry, &known);
    if (!item) {
        php_scope_watched.other_connections++;
        return NULL;
    }
    char alias[sizeof("scope 0x") + 2 * sizeof(void *)];
    int length = snprintf(alias, sizeof(alias), "scope %p", (void *)item);
    *item = (connection){.entry = entry,
                         .kind = kind,
                         .name = zend_string_copy(name),
                         .alias = zend_string_init(alias, length, true),
                         .is_visible = true};
    GC_MAKE_PERSISTENT_LOCAL(item->alias);
    return item;
}

static void adopt_new_entries(void)
{
    zend_string *name = NULL;
    zend_resource *entry = NULL;
    ZEND_HASH_REVERSE_FOREACH_STR_KEY_PTR(&EG(persistent_list), name, entry)
    {
        if (zend_hash_num_elements(&pool.known) == zend_hash_num_elements(&EG(persistent_list))) {
            return;
        }
        connection *item =
            zend_hash_index_exists(&pool.known, (uintptr_t)entry) ? NULL : adopt(entry, name);
        if (item) {
            push(&pool.visible, item);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void move_all(connection **from, connection **to, bool is_visible)
{
    for (connection *item = NULL; (item = pop(from));) {
        set_visible(item, is_visible);
        push(to, item);
    }
}

static void exchange_connections(void *parked)
{
    connection *incoming = *(connection **)parked;
    *(connection **)parked = NULL;
    adopt_new_entries();
    move_all(&pool.visible, parked, false);
    move_all(&incoming, &pool.visible, true);
}

static void release_connections(void *parked)
{
    move_all(parked, &pool.returned, false);
}

void php_scope_return_connections(void)
{
    if (EG(persistent_list).nNumOfElements != php_scope_watched.other_connections) {
        adopt_new_entries();
        move_all(&pool.visible, &pool.returned, false);
    }
}

static void make_idle(connection *item)
{
    if (item->kind->reset) {
        item->kind->reset(item->entry->ptr);
    }
    zval *list = zend_hash_lookup(&pool.idle, item->name);
    item->next = Z_TYPE_P(list) == IS_PTR ? Z_PTR_P(list) : NULL;
    ZVAL_PTR(list, item);
}

/* Sorts `list` into the idle and the referenced. Returns how many are referenced. */
static uint32_t sort_out(connection **list, bool *has_transaction)
{
    uint32_t count = 0;
    connection *rest = *list;
    *list = NULL;
    for (connection *item = NULL; (item = pop(&rest));) {
        const php_scope_connection_kind *kind = item->kind;
        if (!item->entry->ptr) {
            /* PDO leaves the entry of a dead connection behind if it cannot connect again. */
            close_hidden(item);
            push(&rest, item);
            continue;
        }
        if (!kind->is_referenced || !kind->is_referenced(item->entry->ptr)) {
            make_idle(item);
            continue;
        }
        count++;
        push(&pool.referenced, item);
        if (has_transaction && kind->is_in_transaction) {
            *has_transaction |= kind->is_in_transaction(item->entry->ptr);
        }
    }
    return count;
}

void php_scope_reclaim_connections(void)
{
    if (EXPECTED(!pool.returned && !pool.referenced)) {
        return;
    }
    bool has_transaction = false;
    uint32_t count = sort_out(&pool.referenced, NULL);
    count += sort_out(&pool.returned, &has_transaction);
    pool.uncollectable = MIN(pool.uncollectable, count);
    /* What refers to them may be garbage, which would hold the database's locks or fill it up. */
    if ((has_transaction || count > 2 * pool.uncollectable + TOLERATED) && gc_enabled()) {
        gc_collect_cycles();
        pool.uncollectable = sort_out(&pool.referenced, NULL);
    }
}

/* One of each name, unless the current request has one. */
static void lend(bool on_demand)
{
    zend_string *name = NULL;
    zval *list = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (&pool.idle, name, list) {
        connection **idle = (connection **)&Z_PTR_P(list);
        connection *item = *idle && (*idle)->kind->is_lent_on_demand == on_demand &&
                                   !zend_hash_exists(&EG(persistent_list), name)
                               ? pop(idle)
                               : NULL;
        if (item) {
            set_visible(item, true);
            push(&pool.visible, item);
        }
    }
    ZEND_HASH_FOREACH_END();
}

void php_scope_lend_connections(void)
{
    lend(false);
}

void php_scope_lend_on_demand(void)
{
    if (php_scope_current_request) {
        lend(true);
    }
}

static void open_pool(void)
{
    zend_hash_init(&pool.known, 0, NULL, NULL, true);
    zend_hash_init(&pool.idle, 0, NULL, NULL, true);
    pool.engine_destructor = EG(persistent_list).pDestructor;
    EG(persistent_list).pDestructor = destroy_entry;
    PHP_SCOPE_DESCRIBE(CONNECTIONS, .size = sizeof(void *), .exchange = exchange_connections,
                       .release = release_connections);
}

static void close_all(connection *list)
{
    for (connection *item = NULL; (item = pop(&list));) {
        if (!item->is_visible) {
            close_hidden(item);
        }
        item->entry = NULL;
        push(&list, item);
    }
}

/* The server's own connections stay, as they would without requests. */
static void close_pool(void)
{
    if (!pool.engine_destructor) {
        return;
    }
    connection *list = NULL;
    ZEND_HASH_FOREACH_PTR (&pool.idle, list) {
        close_all(list);
    }
    ZEND_HASH_FOREACH_END();
    close_all(pool.returned);
    close_all(pool.referenced);
    close_all(pool.visible);
    EG(persistent_list).pDestructor = pool.engine_destructor;
    zend_hash_destroy(&pool.known);
    zend_hash_destroy(&pool.idle);
    memset(&pool, 0, sizeof(pool));
}

const php_scope_feature php_scope_connections_feature = {
    .startup = php_scope_find_libpq,
    .first_use = open_pool,
    .post_deactivate = close_pool,
};
