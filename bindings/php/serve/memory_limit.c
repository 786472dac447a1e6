#include "memory_limit.h"

#include "../engine/bailout.h"
#include "notices.h"

void php_scope_give_up_memory(void)
{
    if (PG(memory_limit) > 0) {
        zend_set_memory_limit(zend_memory_usage(true) + (size_t)PG(memory_limit));
    }
    php_scope_expect_leaks();
    php_scope_retire("a request met the memory limit");
}

/* Where the limit is reported late, zend_mm_hard_limit_error() ends the process for one allocation
 * that goes far past it. Such an allocation is better made, and then reported. */
static void raise_hard_limit(void)
{
    const zend_ini_entry *setting = php_scope_ini_entry("memory_hard_limit_percent");
    if (setting && !setting->value && PG(memory_limit) > 0) {
        double quarter = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 4;
        double percent = 100 * (1 + quarter / (double)PG(memory_limit));
        php_scope_set_hard_limit_percent((zend_long)MAX(percent, 200));
    }
}

const php_scope_feature php_scope_memory_limit_feature = {.first_use = raise_hard_limit};
