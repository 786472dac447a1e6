#include "compat.h"

#if PHP_SCOPE_HAS_QUICK_TLS

#pragma GCC visibility push(hidden)
/* The linker defines these. NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern char __start_php_scope_quick[], __stop_php_scope_quick[];
#pragma GCC visibility pop

/* Only assembly reads them. */
__attribute__((used)) size_t php_scope_cache_offset;
__attribute__((used)) size_t php_scope_resource_offset;
__attribute__((used)) char *const php_scope_pattern = __start_php_scope_quick;

static size_t pattern_size(void)
{
    return (uintptr_t)__stop_php_scope_quick - (uintptr_t)__start_php_scope_quick;
}

static void clear_copy(void *copy)
{
    memset(copy, 0, pattern_size());
}

/* tsrm_shutdown() frees the resource: our hooks may be called until then. */
bool php_scope_start_threads(void)
{
    ts_rsrc_id id = 0;
    php_scope_cache_offset = tsrm_get_ls_cache_tcb_offset();
    if (!php_scope_cache_offset || !ts_allocate_id(&id, pattern_size(), clear_copy, NULL)) {
        return false;
    }
    php_scope_resource_offset = TSRM_UNSHUFFLE_RSRC_ID(id) * sizeof(void *);
    return true;
}

#else

bool php_scope_start_threads(void)
{
    return true;
}

#endif
