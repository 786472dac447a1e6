/* A runtime that gives each coroutine a VM stack, and does not report its switches, would run one
 * coroutine in another's scope. So a scope is entered only on a stack that is accounted for. */
#ifndef PHP_SCOPE_SCOPE_VM_STACK_H
#define PHP_SCOPE_SCOPE_VM_STACK_H

#include "../engine/memory.h"
#include "runtime.h"

#pragma GCC visibility push(hidden)

/* The page that passed last. */
extern PHP_SCOPE_PER_THREAD zend_vm_stack php_scope_checked_page_template;
#define php_scope_checked_page PHP_SCOPE_THREAD_COPY(php_scope_checked_page_template)
/* Set once an extension joins a scope through the API: it reports its own coroutines. */
extern PHP_SCOPE_PER_THREAD bool php_scope_trusts_any_stack_template;
#define php_scope_trusts_any_stack PHP_SCOPE_THREAD_COPY(php_scope_trusts_any_stack_template)
/* A layer above may set it. Returns why the running code is refused, or NULL. */
extern const char *(*php_scope_stack_hook)(bool is_known);

bool php_scope_check_new_page(void);

/* False after throwing an Error. */
static zend_always_inline bool php_scope_check_stack(void)
{
    return EXPECTED(EG(vm_stack) == php_scope_checked_page) || php_scope_check_new_page();
}

#pragma GCC visibility pop

#endif
