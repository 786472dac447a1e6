/* Back to the root scope before the shutdown functions run. A generator's step does not pay to
 * catch the jump that a fatal error makes, so its scope may still be current then. */
#include "runtime.h"

#include "ext/standard/basic_functions.h"

static zend_internal_function recovery;

static ZEND_NAMED_FUNCTION(recover)
{
    (void)execute_data, (void)return_value;
    if (EG(flags) & EG_FLAGS_IN_SHUTDOWN) {
        php_scope_recover();
    }
}

static bool describe_function(void)
{
    recovery.type = ZEND_INTERNAL_FUNCTION;
    recovery.function_name = ZSTR_EMPTY_ALLOC();
    recovery.handler = recover;
    return true;
}

static void register_first(void)
{
    if (EG(flags) & EG_FLAGS_IN_SHUTDOWN) {
        return;
    }
    HashTable *earlier = BG(user_shutdown_function_names);
    BG(user_shutdown_function_names) = NULL;
    php_shutdown_function_entry entry = {PHP_SCOPE_SHUTDOWN_ENTRY_START};
    entry.fci_cache.function_handler = (zend_function *)&recovery;
    append_user_shutdown_function(&entry);
    if (!earlier) {
        return;
    }
    zend_string *name = NULL;
    zval *function = NULL;
    ZEND_HASH_FOREACH_STR_KEY_VAL (earlier, name, function) {
        if (name) {
            zend_hash_add_new(BG(user_shutdown_function_names), name, function);
        } else {
            zend_hash_next_index_insert(BG(user_shutdown_function_names), function);
        }
    }
    ZEND_HASH_FOREACH_END();
    earlier->pDestructor = NULL;
    zend_hash_destroy(earlier);
    FREE_HASHTABLE(earlier);
}

const php_scope_feature php_scope_recovery_feature = {
    .startup = describe_function,
    .first_use = register_first,
};
