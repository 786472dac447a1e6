/* The engine's memory: allocating where nothing may fail, and the VM stack. */
#ifndef PHP_SCOPE_ENGINE_MEMORY_H
#define PHP_SCOPE_ENGINE_MEMORY_H

#include "compat.h"

/* A switch cannot fail, so it may allocate past the memory limit; what comes next meets it. */
static zend_always_inline void php_scope_lift_memory_limit(void)
{
    zend_set_memory_limit(SIZE_MAX);
}

static zend_always_inline void php_scope_restore_memory_limit(void)
{
    zend_set_memory_limit(MAX((size_t)PG(memory_limit), zend_memory_usage(true)));
}

/* zend_hash_add_new() on the symbol table, for a switch. */
static zend_always_inline zval *php_scope_add_global(zend_string *name, zval *value)
{
    bool may_grow = EG(symbol_table).nNumUsed == EG(symbol_table).nTableSize;
    if (may_grow) {
        php_scope_lift_memory_limit();
    }
    zval *added = zend_hash_add_new(&EG(symbol_table), name, value);
    if (may_grow) {
        php_scope_restore_memory_limit();
    }
    return added;
}

/* Of the running VM stack, which it identifies. */
static inline zend_vm_stack php_scope_first_page(void)
{
    zend_vm_stack page = EG(vm_stack);
    while (page->prev) {
        page = page->prev;
    }
    return page;
}

#endif
