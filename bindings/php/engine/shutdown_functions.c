#include "shutdown_functions.h"

#include "ext/standard/basic_functions.h"

void php_scope_prepend_shutdown_function(zend_internal_function *function)
{
    HashTable *earlier = BG(user_shutdown_function_names);
    BG(user_shutdown_function_names) = NULL;
    php_shutdown_function_entry entry = {PHP_SCOPE_SHUTDOWN_ENTRY_START};
    entry.fci_cache.function_handler = (zend_function *)function;
    append_user_shutdown_function(&entry);
    if (!earlier) {
        return;
    }
    zend_string *name = NULL;
    zval *value = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (earlier, name, value) {
        if (name) {
            zend_hash_add_new(BG(user_shutdown_function_names), name, value);
        } else {
            zend_hash_next_index_insert(BG(user_shutdown_function_names), value);
        }
    }
    ZEND_HASH_FOREACH_END();
    earlier->pDestructor = NULL;
    zend_hash_destroy(earlier);
    FREE_HASHTABLE(earlier);
}
