/* Keeps the stacks of fibers that have ended, for the next ones. A server makes a fiber for each
 * request, and the mapping, first page faults and unmapping of zend_fiber_stack_allocate()'s stack
 * are a quarter of a small request. */
#include "hooks.h"

#include <sys/mman.h>

/* A stack that was used past KEPT_DEPTH is given back, so the spare ones hold 16 MiB at most. */
enum { MOST_SPARES = 64, KEPT_DEPTH = 256 << 10, PROBED_BYTES = 4096 };

static PHP_SCOPE_PER_THREAD bool is_on;
static PHP_SCOPE_PER_THREAD size_t kept_length; /* that of the first stack; 0 until then */
static PHP_SCOPE_PER_THREAD HashTable
    in_use; /* by address, to tell them from other mappings of that length */
static PHP_SCOPE_PER_THREAD void *spares[MOST_SPARES];
static PHP_SCOPE_PER_THREAD size_t spare_count;
#define is_on PHP_SCOPE_THREAD_COPY(is_on)
#define kept_length PHP_SCOPE_THREAD_COPY(kept_length)
#define in_use PHP_SCOPE_THREAD_COPY(in_use)
#define spares PHP_SCOPE_THREAD_COPY(spares)
#define spare_count PHP_SCOPE_THREAD_COPY(spare_count)

static bool is_keeping(void)
{
    return php_scope_is_on_own_thread() && is_on;
}

static zend_ulong key_of(const void *stack)
{
    return (uintptr_t)stack / PROBED_BYTES;
}

static void *hook_mmap(void *address, size_t length, int protection, int flags, int file,
                       off_t offset)
{
    bool is_stack = (flags & MAP_STACK) && length > 2 * (size_t)KEPT_DEPTH && is_keeping();
    if (is_stack && !kept_length) {
        kept_length = length;
        zend_hash_init(&in_use, 0, NULL, NULL, true);
    }
    if (!is_stack || length != kept_length) {
        return mmap(address, length, protection, flags, file, offset);
    }
    void *stack = spare_count ? spares[--spare_count]
                              : mmap(address, length, protection, flags, file, offset);
    if (stack != MAP_FAILED) {
        zend_hash_index_add_empty_element(&in_use, key_of(stack));
    }
    return stack;
}

/* Calls that went deeper have left a return address in the probed page. */
static bool stayed_shallow(const char *stack)
{
    static const char untouched[PROBED_BYTES];
    return memcmp(stack + kept_length - KEPT_DEPTH, untouched, PROBED_BYTES) == 0;
}

static int hook_munmap(void *address, size_t length)
{
    bool is_stack = is_keeping() && length && length == kept_length &&
                    zend_hash_index_del(&in_use, key_of(address)) == SUCCESS;
    if (is_stack && spare_count < MOST_SPARES && stayed_shallow(address)) {
        spares[spare_count++] = address;
        return 0;
    }
    return munmap(address, length);
}

static void hook_process(void)
{
    static const php_scope_import hooks[] = {
        PHP_SCOPE_IMPORT("mmap", hook_mmap, PHP_SCOPE_IN_PHP),
        PHP_SCOPE_IMPORT("mmap64", hook_mmap, PHP_SCOPE_IN_PHP),
        PHP_SCOPE_IMPORT("munmap", hook_munmap, PHP_SCOPE_IN_PHP),
        {0},
    };
    php_scope_note_own_thread();
    php_scope_rewrite_imports((const php_scope_import *const[]){hooks, NULL});
}

void php_scope_keep_spare_stacks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!is_on) {
        pthread_once(&once, hook_process);
        is_on = true;
    }
}

void php_scope_free_spare_stacks(void)
{
    is_on = false;
    while (spare_count) {
        munmap(spares[--spare_count], kept_length);
    }
    if (kept_length) {
        zend_hash_destroy(&in_use);
        kept_length = 0;
    }
}
