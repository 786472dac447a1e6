/* Counts the objects that refer to each persistent connection, where its extension does not. */
#include "connections.h"

#include "zend_weakrefs.h"

static PHP_SCOPE_PER_THREAD struct {
    HashTable connections; /* by object, weakly */
    HashTable counts;      /* by connection */
    bool is_open;
} referrers;
#define referrers PHP_SCOPE_THREAD_COPY(referrers)

static void count_down(zval *connection)
{
    zval *count = zend_hash_index_find(&referrers.counts, (uintptr_t)Z_PTR_P(connection));
    if (--Z_LVAL_P(count) == 0) {
        zend_hash_index_del(&referrers.counts, (uintptr_t)Z_PTR_P(connection));
    }
}

void php_scope_note_referrer(zend_object *object, void *connection)
{
    if (!referrers.is_open) {
        zend_hash_init(&referrers.connections, 0, NULL, count_down, false);
        zend_hash_init(&referrers.counts, 0, NULL, NULL, false);
        referrers.is_open = true;
    }
    zval entry;
    ZVAL_PTR(&entry, connection);
    zend_weakrefs_hash_del(&referrers.connections, object);
    if (connection) {
        zend_weakrefs_hash_add(&referrers.connections, object, &entry);
        zval *count = zend_hash_index_lookup(&referrers.counts, (uintptr_t)connection);
        ZVAL_LONG(count, Z_TYPE_P(count) == IS_LONG ? Z_LVAL_P(count) + 1 : 1);
    }
}

bool php_scope_has_referrer(void *connection, zend_long *clue)
{
    (void)clue;
    return referrers.is_open && zend_hash_index_exists(&referrers.counts, (uintptr_t)connection);
}

void php_scope_forget_referrers(void)
{
    if (referrers.is_open) {
        zend_hash_destroy(&referrers.connections);
        zend_hash_destroy(&referrers.counts);
        referrers.is_open = false;
    }
}
