/* Each thread's variables, without a call. compat.h includes this before the rest of PHP.
 *
 * With threads, a function that uses a loaded library's thread-local variable first calls
 * __tls_get_addr(), and EG() and its like need one too. The initial-exec model would spare that,
 * but dlopen() refuses a library that has as many variables as this one. So where PHP tells us its
 * own variable's place, as it does the JIT, we go through that.
 *
 * A variable that a switch or a call reads is declared so, and then used like any other:
 *
 *     PHP_SCOPE_QUICK_TLS int depth_storage;
 *     #define depth PHP_SCOPE_QUICK(depth_storage)
 *
 * It starts as zeroes. Unlike a TSRM_TLS one, it is not there for threads that PHP did not start.
 */
#ifndef PHP_SCOPE_ENGINE_THREAD_H
#define PHP_SCOPE_ENGINE_THREAD_H

#include "php_config.h"

#include "TSRM.h"

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* First in MINIT. False if PHP does not tell where its variable is. */
bool php_scope_start_threads(void);

#if defined(ZTS) && defined(__x86_64__) && defined(__LP64__) && defined(__GLIBC__) &&              \
    defined(__linux__)
#define PHP_SCOPE_HAS_QUICK_TLS 1

/* The section is only a pattern: each thread has a TSRM resource of the same layout. */
#define PHP_SCOPE_QUICK_TLS __attribute__((section("php_scope_quick")))
#define PHP_SCOPE_QUICK(storage)                                                                   \
    (*(__typeof__(storage) *)((uintptr_t)(&(storage)) + php_scope_thread_distance()))

extern size_t php_scope_cache_offset;    /* of PHP's _tsrm_ls_cache, from the thread pointer */
extern size_t php_scope_resource_offset; /* of our resource, in the thread's list of them */
extern char *const php_scope_pattern;

/* These are in assembly so that the compiler takes them for constants. It would repeat the same
 * loads in C after every store. */

static inline __attribute__((always_inline)) void *php_scope_thread_cache(void)
{
    void *cache = NULL;
    __asm__("mov php_scope_cache_offset(%%rip), %0\n\t"
            "mov %%fs:(%0), %0"
            : "=r"(cache));
    return cache;
}

static inline __attribute__((always_inline)) void *php_scope_fast_globals(const size_t *offset)
{
    void *globals = NULL;
    __asm__("mov (%1), %0\n\t"
            "add %2, %0"
            : "=&r"(globals)
            : "r"(offset), "r"(php_scope_thread_cache())
            : "cc");
    return globals;
}

/* From the pattern to this thread's copy. */
static inline __attribute__((always_inline)) uintptr_t php_scope_thread_distance(void)
{
    uintptr_t distance = 0;
    __asm__("mov (%1), %0\n\t"
            "add php_scope_resource_offset(%%rip), %0\n\t"
            "mov (%0), %0\n\t"
            "sub php_scope_pattern(%%rip), %0"
            : "=r"(distance)
            : "r"(php_scope_thread_cache())
            : "cc");
    return distance;
}

#undef TSRMG_BULK_STATIC
#define TSRMG_BULK_STATIC(id, type)                                                                \
    ((type)(*(void ***)php_scope_thread_cache())[TSRM_UNSHUFFLE_RSRC_ID(id)])
#undef TSRMG_FAST_BULK_STATIC
#define TSRMG_FAST_BULK_STATIC(offset, type) ((type)php_scope_fast_globals(&(offset)))

#else
#define PHP_SCOPE_HAS_QUICK_TLS 0
#define PHP_SCOPE_QUICK_TLS TSRM_TLS
#define PHP_SCOPE_QUICK(storage) (storage)
#endif

#pragma GCC visibility pop

#endif
