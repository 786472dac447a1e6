/* Runs a request's shutdown functions, as php_call_shutdown_functions() would. */
#include "sapi.h"

static void call_shutdown_function(php_shutdown_function_entry *entry)
{
#if PHP_SCOPE_SHUTDOWN_ENTRY_HAS_PARAMS
    zend_call_known_fcc(&entry->fci_cache, NULL, entry->param_count, entry->params, NULL);
#else
    zval result;
    entry->fci.retval = &result;
    zend_call_function(&entry->fci, &entry->fci_cache);
    zval_ptr_dtor(&result);
#endif
}

void php_scope_run_shutdown_functions(php_scope_request *request)
{
    HashTable *functions = BG(user_shutdown_function_names);
    if (!functions) {
        return;
    }
    /* By position, as they may register more. */
    for (uint32_t i = 0; i < functions->nNumUsed; i++) {
        zval *entry = ZEND_HASH_ELEMENT(functions, i);
        if (Z_ISUNDEF_P(entry)) {
            continue;
        }
        call_shutdown_function(Z_PTR_P(entry));
        if (!PHP_SCOPE_EXCEPTION_HANDLER_COVERS_SHUTDOWN && EG(exception)) {
            zval_ptr_dtor(&EG(user_exception_handler));
            ZVAL_UNDEF(&EG(user_exception_handler));
        }
        if (!php_scope_settle(request)) {
            break;
        }
    }
}

void php_scope_free_shutdown_functions(php_scope_request *request)
{
    (void)request;
    HashTable *functions = BG(user_shutdown_function_names);
    if (functions) {
        BG(user_shutdown_function_names) = NULL;
        zend_hash_destroy(functions);
        FREE_HASHTABLE(functions);
    }
}
