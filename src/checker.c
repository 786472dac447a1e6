/* Memory checkers. The program may run under one although the library was not built for it. */
#include "internal.h"

#if defined(__has_include)
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define SCOPE_KNOWS_MEMCHECK
#endif
#endif

typedef void sanitizer_call_t(const volatile void *memory, size_t size);
#if defined(__GNUC__) && defined(__ELF__)
/* NULL unless the program has AddressSanitizer. */
__attribute__((weak, visibility("default"))) sanitizer_call_t __asan_poison_memory_region,
    __asan_unpoison_memory_region;
static sanitizer_call_t *const volatile poison = __asan_poison_memory_region;
static sanitizer_call_t *const volatile unpoison = __asan_unpoison_memory_region;
#else
static sanitizer_call_t *const poison = NULL;
static sanitizer_call_t *const unpoison = NULL;
#endif

bool scope_checker_is_present(void)
{
#ifdef SCOPE_KNOWS_MEMCHECK
    /* Only memcheck answers this, so valgrind's profilers measure the usual paths. */
    char byte = 0;
    char validity = 0;
    if (VALGRIND_GET_VBITS(&byte, &validity, 1) == 1) {
        return true;
    }
#endif
    return poison != NULL;
}

void scope_checker_forbid(void *memory, size_t size)
{
#ifdef SCOPE_KNOWS_MEMCHECK
    (void)VALGRIND_MAKE_MEM_NOACCESS(memory, size);
#endif
    if (poison) {
        poison(memory, size);
    }
}

void scope_checker_allow(void *memory, size_t size)
{
#ifdef SCOPE_KNOWS_MEMCHECK
    (void)VALGRIND_MAKE_MEM_DEFINED(memory, size);
#endif
    if (unpoison) {
        unpoison(memory, size);
    }
}
