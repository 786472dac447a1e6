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
    HashTable known;   /* by entry; NULL for those that all requests see */
    HashTable idle[2]; /* lists by name, by whether their kind is lent on demand */
    connection *visible;
    connection *returned;
    connection *referenced;
    uint32_t uncollectable;
    uint32_t other_count; /* entries that are not the current request's, or the server's */
} pool;

static void push(connection **list, connection *item)
{
    item->next = *list;
    *list = item;
}

static void close_by_alias(connection *item)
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
        pool.other_count -= !item || !item->is_visible;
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
        pool.other_count += is_visible ? -1 : 1;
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
        pool.other_count++;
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

static void swap_connections(void *parked)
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

static void take_back(php_scope_request *request)
{
    (void)request;
    if (EG(persistent_list).nNumOfElements != pool.other_count) {
        adopt_new_entries();
        move_all(&pool.visible, &pool.returned, false);
    }
}

static void make_idle(connection *item)
{
    if (item->kind->reset) {
        item->kind->reset(item->entry->ptr);
    }
    zval *list = zend_hash_lookup(&pool.idle[item->kind->is_lent_on_demand], item->name);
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
            close_by_alias(item);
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

/* Makes returned connections that nothing refers to ready to lend. May run the collector. */
static void reclaim(void)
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

static void lend(zend_string *name, zval *list)
{
    connection *item =
        zend_hash_exists(&EG(persistent_list), name) ? NULL : pop((connection **)&Z_PTR_P(list));
    if (item) {
        set_visible(item, true);
        push(&pool.visible, item);
    }
}

static void lend_each(HashTable *idle)
{
    zend_string *name = NULL;
    zval *list = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (idle, name, list) {
        lend(name, list);
    }
    ZEND_HASH_FOREACH_END();
}

static void lend_at_start(php_scope_request *request)
{
    (void)request;
    lend_each(&pool.idle[false]);
}

void php_scope_lend_all_connections(void)
{
    lend_each(&pool.idle[true]);
}

void php_scope_lend_connection(zend_string *name)
{
    zval *list = zend_hash_str_find(&pool.idle[true], ZSTR_VAL(name), ZSTR_LEN(name));
    if (list) {
        lend(((Bucket *)list)->key, list);
    }
}

static const php_scope_request_state borrowed = {
    .size = sizeof(connection *),
    .begin = lend_at_start,
    .end = take_back,
    .between = reclaim,
    .park = swap_connections,
    .unpark = swap_connections,
    .destroy = release_connections,
    .begins_before_input = true, /* a save handler may connect for an upload's progress */
};

static void open_pool(void)
{
    zend_hash_init(&pool.known, 0, NULL, NULL, true);
    zend_hash_init(&pool.idle[false], 0, NULL, NULL, true);
    zend_hash_init(&pool.idle[true], 0, NULL, NULL, true);
    pool.engine_destructor = EG(persistent_list).pDestructor;
    EG(persistent_list).pDestructor = destroy_entry;
    php_scope_add_request_state(&borrowed);
    php_scope_watch_count(&EG(persistent_list).nNumOfElements, &pool.other_count);
}

static void close_all(connection *list)
{
    for (connection *item = NULL; (item = pop(&list));) {
        if (!item->is_visible) {
            close_by_alias(item);
        }
        item->entry = NULL;
        push(&list, item);
    }
}

static void close_idle(HashTable *idle)
{
    connection *list = NULL;
    ZEND_HASH_FOREACH_PTR (idle, list) {
        close_all(list);
    }
    ZEND_HASH_FOREACH_END();
    zend_hash_destroy(idle);
}

/* The server's own connections stay, as they would without requests. */
static void close_pool(void)
{
    if (!pool.engine_destructor) {
        return;
    }
    close_idle(&pool.idle[false]);
    close_idle(&pool.idle[true]);
    close_all(pool.returned);
    close_all(pool.referenced);
    close_all(pool.visible);
    EG(persistent_list).pDestructor = pool.engine_destructor;
    zend_hash_destroy(&pool.known);
    memset(&pool, 0, sizeof(pool));
}

const php_scope_feature php_scope_connections_feature = {
    .first_use = open_pool,
    .post_deactivate = close_pool,
};
