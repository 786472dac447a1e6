/* The globals that every switch reads, to learn which kinds of request state are in use. */
#ifndef PHP_SCOPE_SERVE_WATCH_H
#define PHP_SCOPE_SERVE_WATCH_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

enum { PHP_SCOPE_WATCH_GROUP = 4, PHP_SCOPE_MAX_WATCHES = 64 };

/* Fields of one width. Entries from `count` on point to a zero, so that groups are read whole. */
typedef struct php_scope_watch_list {
    size_t count;
    const void *fields[PHP_SCOPE_MAX_WATCHES];
    const void *owners[PHP_SCOPE_MAX_WATCHES];
} php_scope_watch_list;

typedef struct php_scope_watches {
    php_scope_watch_list words;
    php_scope_watch_list numbers;
    php_scope_watch_list bytes;
    php_scope_watch_list counts; /* in pairs */
} php_scope_watches;

extern TSRM_TLS php_scope_watches php_scope_watched;

void php_scope_add_watch(php_scope_watch_list *list, const void *field, const void *owner);
void php_scope_forget_watches(void);
/* Calls `found` with the owner of each field that is set when its turn comes. */
void php_scope_find_watches_in_use(void (*found)(const void *owner, void *argument),
                                   void *argument);

static zend_always_inline bool php_scope_is_any_watch_in_use(void)
{
    const php_scope_watches *watched = &php_scope_watched;
    uint64_t words = 0;
    uint32_t numbers = 0;
    for (size_t i = 0; i < watched->words.count; i += PHP_SCOPE_WATCH_GROUP) {
        const uint64_t *const *group = (const uint64_t *const *)&watched->words.fields[i];
        words |= *group[0] | *group[1] | *group[2] | *group[3];
    }
    for (size_t i = 0; i < watched->numbers.count; i += PHP_SCOPE_WATCH_GROUP) {
        const uint32_t *const *group = (const uint32_t *const *)&watched->numbers.fields[i];
        numbers |= *group[0] | *group[1] | *group[2] | *group[3];
    }
    for (size_t i = 0; i < watched->bytes.count; i++) {
        numbers |= *(const uint8_t *)watched->bytes.fields[i];
    }
    for (size_t i = 0; i < watched->counts.count; i += 2) {
        const uint32_t *const *pair = (const uint32_t *const *)&watched->counts.fields[i];
        numbers |= *pair[0] ^ *pair[1];
    }
    return words || numbers;
}

#pragma GCC visibility pop

#endif
