/* The sleeps, name look-ups and child processes, which use no connection. */
#include "kinds.h"

PHP_SCOPE_DEFINE_RULE(sleeping, .only_sleeps = true)
PHP_SCOPE_DEFINE_RULE(waiting, 0)
PHP_SCOPE_DEFINE_RULE(filling_arrays, .around = php_scope_call_with_own_references)

bool php_scope_guard_standard(const zend_module_entry *module)
{
    (void)module;
    php_scope_list_names(NULL, "sleep usleep time_nanosleep time_sleep_until", sleeping);
    php_scope_list_names(NULL,
                         "gethostbyname gethostbynamel gethostbyaddr checkdnsrr dns_check_record "
                         "shell_exec system passthru proc_close mail",
                         waiting);
    php_scope_list_names(NULL, "exec getmxrr dns_get_mx dns_get_record", filling_arrays);
    return true;
}

bool php_scope_guard_pcntl(const zend_module_entry *module)
{
    (void)module;
    php_scope_list_names(NULL, "pcntl_wait pcntl_waitpid pcntl_waitid", filling_arrays);
    return true;
}

/* The busy wait of the SQLite3 class blocks, but not for ever. */
PHP_SCOPE_DEFINE_RULE(blocking, .never_suspends = true)

bool php_scope_guard_sqlite3(const zend_module_entry *module)
{
    (void)module;
    php_scope_list_names(php_scope_find_class("sqlite3"), "exec query querysingle prepare",
                         blocking);
    php_scope_list_names(php_scope_find_class("sqlite3stmt"), "execute", blocking);
    php_scope_list_names(php_scope_find_class("sqlite3result"), "fetcharray", blocking);
    return false;
}
