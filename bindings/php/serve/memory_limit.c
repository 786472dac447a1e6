#include "memory_limit.h"

#include "../engine/bailout.h"
#include "notices.h"

PHP_SCOPE_PER_THREAD bool php_scope_is_reserve_open_template;
static PHP_SCOPE_PER_THREAD size_t raised_limit;
#define raised_limit PHP_SCOPE_THREAD_COPY(raised_limit)

/* A memory_limit of -1 is the largest. */
static size_t limit_for_requests(void)
{
    return MAX((size_t)PG(memory_limit), raised_limit);
}

void php_scope_open_reserve_if_needed(void)
{
    size_t limit = limit_for_requests();
    if (UNEXPECTED(zend_memory_usage(true) > limit / 2)) {
        php_scope_is_reserve_open = true;
        zend_set_memory_limit(limit + limit / 2);
    }
}

void php_scope_close_reserve(void)
{
    php_scope_is_reserve_open = false;
    /* If the server holds more than that, the next request to need more gets the error. */
    if (zend_set_memory_limit(limit_for_requests()) == FAILURE) {
        zend_set_memory_limit(zend_memory_usage(true));
    }
}

void php_scope_give_up_memory(void)
{
    if (PG(memory_limit) > 0) {
        raised_limit = zend_memory_usage(true) + (size_t)PG(memory_limit);
        zend_set_memory_limit(raised_limit);
    }
    php_scope_expect_leaks();
    php_scope_retire("a request met the memory limit");
}

void php_scope_move_memory_errors(php_scope_request *out, php_scope_request *in)
{
#ifdef PHP_SCOPE_MEMORY_ERROR
    const size_t size = sizeof(PHP_SCOPE_MEMORY_ERROR);
    if (out && !out->stop.memory_error && php_scope_has_unreported_memory_error()) {
        out->stop.memory_error = memcpy(pemalloc(size, true), &PHP_SCOPE_MEMORY_ERROR, size);
        out->stop.is_due = true;
        memset(&PHP_SCOPE_MEMORY_ERROR, 0, size);
        php_scope_give_up_memory();
    }
    if (in && in->stop.memory_error && !PHP_SCOPE_MEMORY_ERROR.state) {
        memcpy(&PHP_SCOPE_MEMORY_ERROR, in->stop.memory_error, size);
        pefree(in->stop.memory_error, true);
        in->stop.memory_error = NULL;
        zend_atomic_bool_store_ex(&EG(vm_interrupt), true);
    }
#else
    (void)out, (void)in;
#endif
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

static void forget_limits(void)
{
    php_scope_is_reserve_open = false;
    raised_limit = 0;
}

const php_scope_feature php_scope_memory_limit_feature = {
    .first_use = raise_hard_limit,
    .post_deactivate = forget_limits,
};
