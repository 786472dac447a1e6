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
    zend_long clue;
    bool is_visible;
} connection;

/* Connections that cycles keep from the pool, before the collector is first asked for them. */
enum { TOLERATED = 8 };
/* Each instance may keep one for good, so a request looks again at only so many. */
enum { CHECKED_AT_A_TIME = 16 };

static PHP_SCOPE_PER_THREAD struct {
    dtor_func_t engine_destructor;
    HashTable known;   /* by entry; NULL for those that all requests see */
    HashTable idle[2]; /* lists by name, by whether their kind is lent on demand */
    connection *visible;
    connection *returned;
    connection *referenced; /* those that are next to be checked */
    connection *checked;
    uint32_t referenced_count; /* in both */
    uint32_t uncollectable;
    uint32_t other_count; /* entries that are not the current request's, or the server's */
} pool;
#define pool PHP_SCOPE_THREAD_COPY(pool)

static void push(connection **list, connection *item)
{
    item->next = *list;
    *list = item;
}

static void close_by_alias(connection *item)
{
    zend_hash_del(&EG(persistent_list), item->alias);
}

static void free_item(connection *item)
{
    zend_string_release(item->name);
    zend_string_release(item->alias);
    pefree(item, true);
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
        free_item(item);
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
    for (connection *item = NULL; (item = pop(&incoming));) {
        set_visible(item, true);
        /* It is adopted again at the next switch, if it is still there. */
        if (item->kind->leaves_unseen) {
            zend_hash_index_del(&pool.known, (uintptr_t)item->entry);
            item->entry = NULL;
        }
        push(item->entry ? &pool.visible : &incoming, item);
    }
}

static void release_connections(void *parked)
{
    move_all(parked, &pool.returned, false);
}

/* A call that it has left waiting may be using one. Then they come back with its scope's end. */
static void take_back(php_scope_request *request)
{
    if (EG(persistent_list).nNumOfElements != pool.other_count &&
        !php_scope_list_first(&request->waiting_calls)) {
        adopt_new_entries();
        move_all(&pool.visible, &pool.returned, false);
    }
}

static void make_idle(connection *item)
{
    if (item->kind->reset && !item->kind->reset(item->entry->ptr)) {
        close_by_alias(item);
        free_item(item);
        return;
    }
    zval *list = zend_hash_lookup(&pool.idle[item->kind->is_lent_on_demand], item->name);
    item->next = Z_TYPE_P(list) == IS_PTR ? Z_PTR_P(list) : NULL;
    ZVAL_PTR(list, item);
}

/* Makes it idle, unless something refers to it. Returns whether that has a transaction open. */
static bool sort_out(connection *item)
{
    const php_scope_connection_kind *kind = item->kind;
    /* PDO leaves the entry of a dead connection behind if it cannot connect again. */
    if (item->entry && !item->entry->ptr) {
        close_by_alias(item);
    }
    if (!item->entry) {
        free_item(item);
    } else if (!kind->is_referenced || !kind->is_referenced(item->entry->ptr, &item->clue)) {
        make_idle(item);
    } else {
        push(&pool.checked, item);
        pool.referenced_count++;
        return kind->is_in_transaction && kind->is_in_transaction(item->entry->ptr);
    }
    return false;
}

static void check_referenced(uint32_t most)
{
    for (uint32_t left = MIN(most, pool.referenced_count); left && pool.referenced_count; left--) {
        if (!pool.referenced) {
            pool.referenced = pool.checked;
            pool.checked = NULL;
        }
        connection *item = pool.referenced;
        if (!item) {
            return;
        }
        pool.referenced = item->next;
        pool.referenced_count--;
        sort_out(item);
    }
}

static void check_all_referenced(void)
{
    while (pool.checked) {
        connection *item = pool.checked;
        pool.checked = item->next;
        push(&pool.referenced, item);
    }
    check_referenced(UINT32_MAX);
}

/* Makes returned connections that nothing refers to ready to lend. May run the collector. */
static void reclaim(void)
{
    if (EXPECTED(!pool.returned && !pool.referenced_count)) {
        return;
    }
    if (pool.referenced_count > CHECKED_AT_A_TIME) {
        check_referenced(CHECKED_AT_A_TIME);
    } else {
        check_all_referenced();
    }
    bool has_transaction = false;
    for (connection *item = NULL; (item = pop(&pool.returned));) {
        has_transaction |= sort_out(item);
    }
    pool.uncollectable = MIN(pool.uncollectable, pool.referenced_count);
    /* What refers to them may be garbage, which would hold the database's locks or fill it up. */
    if ((has_transaction || pool.referenced_count > 2 * pool.uncollectable + TOLERATED) &&
        gc_enabled()) {
        gc_collect_cycles();
        check_all_referenced();
        pool.uncollectable = pool.referenced_count;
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
    php_scope_watch_persistent_count(&pool.other_count);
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
    php_scope_forget_referrers();
    if (!pool.engine_destructor) {
        return;
    }
    close_idle(&pool.idle[false]);
    close_idle(&pool.idle[true]);
    close_all(pool.returned);
    close_all(pool.referenced);
    close_all(pool.checked);
    close_all(pool.visible);
    EG(persistent_list).pDestructor = pool.engine_destructor;
    zend_hash_destroy(&pool.known);
    memset(&pool, 0, sizeof(pool));
}

const php_scope_feature php_scope_connections_feature = {
    .first_use = open_pool,
    .post_deactivate = close_pool,
};
