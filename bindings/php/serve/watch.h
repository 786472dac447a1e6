/* The globals that every switch reads, to learn which kinds of request state are in use. */
#ifndef PHP_SCOPE_SERVE_WATCH_H
#define PHP_SCOPE_SERVE_WATCH_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* The extensions that PHP always has fill the first few groups. */
enum { PHP_SCOPE_GROUP_SIZE = 3, PHP_SCOPE_LEAST_WATCH_GROUPS = 3, PHP_SCOPE_MAX_WATCH_GROUPS = 8 };

/* Fields are read a whole group at a time. Entries that are not used point to a zero. */
typedef struct php_scope_watch_group {
    const uint64_t *words[PHP_SCOPE_GROUP_SIZE];
    const uint32_t *numbers[PHP_SCOPE_GROUP_SIZE];
} php_scope_watch_group;

typedef struct php_scope_watches {
    size_t group_count;
    const uint32_t *idle_persistent_count;
    php_scope_watch_group groups[PHP_SCOPE_MAX_WATCH_GROUPS];
} php_scope_watches;

extern PHP_SCOPE_PER_THREAD php_scope_watches php_scope_watched_template;
#define php_scope_watched PHP_SCOPE_THREAD_COPY(php_scope_watched_template)

/* Call before the first is added. */
void php_scope_reset_watches(void);
/* `field` has 4 or 8 bytes. */
void php_scope_add_watch(const void *field, size_t size, const void *owner);
/* `owner` is in use while EG(persistent_list) has another number of entries than `*idle`. */
void php_scope_add_persistent_watch(const uint32_t *idle, const void *owner);
/* Calls `found` with the owner of each field that is set when its turn comes. */
void php_scope_find_watches_in_use(void (*found)(const void *owner, void *argument),
                                   void *argument);

static zend_always_inline bool php_scope_is_any_watch_in_use(void)
{
    const php_scope_watches *watched = &php_scope_watched;
    uint64_t words = 0;
    uint32_t numbers = EG(persistent_list).nNumOfElements ^ *watched->idle_persistent_count;
#pragma GCC unroll 8
    for (size_t index = 0; index < PHP_SCOPE_MAX_WATCH_GROUPS; index++) {
        const php_scope_watch_group *group = &watched->groups[index];
        if (index >= PHP_SCOPE_LEAST_WATCH_GROUPS && index == watched->group_count) {
            break;
        }
#pragma GCC unroll 3
        for (int i = 0; i < PHP_SCOPE_GROUP_SIZE; i++) {
            words |= *group->words[i];
            numbers |= *group->numbers[i];
        }
    }
    return words | numbers;
}

#pragma GCC visibility pop

#endif
