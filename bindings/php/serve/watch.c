#include "watch.h"

typedef struct watch {
    const void *field;
    const void *owner;
    bool is_word;
} watch;

PHP_SCOPE_PER_THREAD php_scope_watches php_scope_watched_template;

static PHP_SCOPE_PER_THREAD struct {
    watch all[PHP_SCOPE_MAX_WATCH_GROUPS * PHP_SCOPE_GROUP_SIZE * 2];
    size_t word_count;
    size_t number_count;
    const void *persistent_owner;
} watches;
#define watches PHP_SCOPE_THREAD_COPY(watches)

/* Adds groups up to that one. */
static php_scope_watch_group *group_at(size_t index)
{
    static const uint64_t zero;
    php_scope_watches *watched = &php_scope_watched;
    if (index == PHP_SCOPE_MAX_WATCH_GROUPS) {
        zend_error_noreturn(E_CORE_ERROR, "scope: PHP_SCOPE_MAX_WATCH_GROUPS is too small");
    }
    php_scope_watch_group *group = &watched->groups[index];
    if (index == watched->group_count) {
        for (int i = 0; i < PHP_SCOPE_GROUP_SIZE; i++) {
            group->words[i] = &zero;
            group->numbers[i] = (const uint32_t *)&zero;
        }
        watched->group_count++;
    }
    return group;
}

void php_scope_reset_watches(void)
{
    watches.word_count = watches.number_count = 0;
    php_scope_watched.group_count = 0;
    php_scope_watched.idle_persistent_count = &EG(persistent_list).nNumOfElements;
    for (size_t i = 0; i < PHP_SCOPE_LEAST_WATCH_GROUPS; i++) {
        group_at(i);
    }
}

void php_scope_add_watch(const void *field, size_t size, const void *owner)
{
    ZEND_ASSERT(size == sizeof(uint64_t) || size == sizeof(uint32_t));
    size_t position = watches.word_count + watches.number_count;
    bool is_word = size == sizeof(uint64_t);
    size_t count = is_word ? watches.word_count++ : watches.number_count++;
    if (is_word) {
        group_at(count / PHP_SCOPE_GROUP_SIZE)->words[count % PHP_SCOPE_GROUP_SIZE] = field;
    } else {
        group_at(count / PHP_SCOPE_GROUP_SIZE)->numbers[count % PHP_SCOPE_GROUP_SIZE] = field;
    }
    watches.all[position] = (watch){field, owner, is_word};
}

void php_scope_add_persistent_watch(const uint32_t *idle, const void *owner)
{
    php_scope_watched.idle_persistent_count = idle;
    watches.persistent_owner = owner;
}

void php_scope_find_watches_in_use(void (*found)(const void *owner, void *argument), void *argument)
{
    const watch *end = watches.all + watches.word_count + watches.number_count;
    for (const watch *next = watches.all; next != end; next++) {
        if (next->is_word ? *(const uint64_t *)next->field : *(const uint32_t *)next->field) {
            found(next->owner, argument);
        }
    }
    if (EG(persistent_list).nNumOfElements != *php_scope_watched.idle_persistent_count) {
        found(watches.persistent_owner, argument);
    }
}
