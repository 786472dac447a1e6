#include "pgsql.h"

#include "../ini.h"
#include "../modules.h"

struct php_scope_libpq php_scope_libpq;

const char *php_scope_probe_pgsql(void)
{
    if (!php_scope_ini_is_at(php_scope_ini_entry("pgsql.auto_reset_persistent"),
                             offsetof(engine_pgsql_globals, resets_persistent))) {
        return "zend_pgsql_globals";
    }
    const zend_module_entry *module = php_scope_module("pgsql");
    struct php_scope_libpq *found = &php_scope_libpq;
    bool has_all =
        php_scope_find_export(module, "PQtransactionStatus", (void *)&found->transaction_status) &&
        php_scope_find_export(module, "PQsetNoticeProcessor", (void *)&found->set_notice_handler) &&
        php_scope_find_export(module, "PQexec", (void *)&found->execute) &&
        php_scope_find_export(module, "PQconsumeInput", (void *)&found->consume_input) &&
        php_scope_find_export(module, "PQclear", (void *)&found->free_result);
    return has_all ? NULL : "libpq";
}

/* They and the table of connections end the globals. */
engine_pgsql_names *php_scope_probe_pgsql_names(void)
{
    const zend_module_entry *module = php_scope_module("pgsql");
    char *end = (char *)php_scope_module_globals(module) + module->globals_size;
    engine_pgsql_names *names = (void *)(end - sizeof(HashTable) - sizeof(*names));
    bool matches = GC_TYPE(&names->types) == IS_ARRAY && GC_TYPE(&names->tables) == IS_ARRAY &&
                   names->types.pDestructor &&
                   names->types.pDestructor == names->tables.pDestructor;
    return matches ? names : NULL;
}
