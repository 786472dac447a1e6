#include "internal.h"

#include <stdlib.h>

static void *libc_allocate(size_t size, void *context)
{
    (void)context;
    return malloc(size);
}

static void libc_release(void *block, size_t size, void *context)
{
    (void)size;
    (void)context;
    free(block);
}

scope_status_t scope_allocator_choose(const scope_allocator_t *given, scope_allocator_t *chosen)
{
    if (given && (!given->allocate || !given->release)) {
        return SCOPE_ERROR_INVALID;
    }
    *chosen = given ? *given : (scope_allocator_t){libc_allocate, libc_release, NULL};
    return SCOPE_OK;
}
