/* A list that a switch may add to: it is not on the engine's heap, which has a limit. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_LIST_H
#define PHP_SCOPE_SERVE_INSTANCE_LIST_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

#define PHP_SCOPE_LIST(type)                                                                       \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

static inline void *php_scope_make_room(void *items, uint32_t *capacity, uint32_t needed,
                                        size_t size)
{
    if (needed <= *capacity) {
        return items;
    }
    *capacity = MAX(needed, *capacity + *capacity / 2);
    return safe_perealloc(items, *capacity, size, 0, true);
}

#define PHP_SCOPE_RESERVE(list, needed)                                                            \
    ((list).items = (__typeof__((list).items))php_scope_make_room(                                 \
         (void *)(list).items, &(list).capacity, needed, sizeof(__typeof__(*(list).items))))
#define PHP_SCOPE_APPEND(list, ...)                                                                \
    (PHP_SCOPE_RESERVE(list, (list).count + 1), (list).items[(list).count++] = (__VA_ARGS__))
/* The last item takes its place. */
#define PHP_SCOPE_REMOVE(list, index) ((list).items[index] = (list).items[--(list).count])
#define PHP_SCOPE_FREE_LIST(list)                                                                  \
    (pefree((void *)(list).items, true), (list).items = NULL, (list).count = (list).capacity = 0)

#pragma GCC visibility pop

#endif
