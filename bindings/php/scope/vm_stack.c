#include "vm_stack.h"

#include "fiber.h"

PHP_SCOPE_PER_THREAD zend_vm_stack php_scope_checked_page_template;
PHP_SCOPE_PER_THREAD bool php_scope_trusts_any_stack_template;
const char *(*php_scope_stack_hook)(bool is_known);

static PHP_SCOPE_PER_THREAD zend_vm_stack main_page;
#define main_page PHP_SCOPE_THREAD_COPY(main_page)

static bool is_known_stack(void)
{
    zend_fiber_context *context = EG(current_fiber_context);
    zend_vm_stack page = php_scope_first_page();
    /* zend_fiber_execute() begins a Fiber's stack with that frame. */
    bool is_own =
        context->kind == zend_ce_fiber
            ? (zval *)zend_fiber_from_context(context)->stack_bottom == ZEND_VM_STACK_ELEMENTS(page)
            : context != EG(main_fiber_context) || page == main_page;
    return is_own || php_scope_trusts_any_stack || php_scope_is_switching_fibers();
}

bool php_scope_check_new_page(void)
{
    bool is_known = is_known_stack();
    const char *cause = php_scope_stack_hook ? php_scope_stack_hook(is_known) : NULL;
    if (EXPECTED(is_known && !cause)) {
        php_scope_checked_page = EG(vm_stack);
        return true;
    }
    zend_throw_error(NULL,
                     "Cannot enter a scope in this coroutine, as its switches go unreported: %s",
                     cause ? cause : "its runtime does not notify PHP's fiber observers");
    return false;
}

static void note_main_stack(void)
{
    main_page = php_scope_checked_page = php_scope_first_page();
    php_scope_trusts_any_stack = false;
}

const php_scope_feature php_scope_vm_stack_feature = {.activate = note_main_stack};
