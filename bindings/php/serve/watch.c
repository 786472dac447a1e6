#include "watch.h"

TSRM_TLS php_scope_watches php_scope_watched;

void php_scope_add_watch(php_scope_watch_list *list, const void *field, const void *owner)
{
    static const uint64_t zero;
    if (list->count == PHP_SCOPE_MAX_WATCHES) {
        zend_error_noreturn(E_CORE_ERROR, "scope: PHP_SCOPE_MAX_WATCHES is too small");
    }
    list->owners[list->count] = owner;
    list->fields[list->count++] = field;
    for (size_t i = list->count; i % PHP_SCOPE_WATCH_GROUP; i++) {
        list->fields[i] = &zero;
    }
}

void php_scope_forget_watches(void)
{
    php_scope_watches *watched = &php_scope_watched;
    watched->words.count = watched->numbers.count = 0;
    watched->bytes.count = watched->counts.count = 0;
}

void php_scope_find_watches_in_use(void (*found)(const void *owner, void *argument), void *argument)
{
    const php_scope_watches *watched = &php_scope_watched;
#define FIND(list, type)                                                                           \
    for (size_t i = 0, count = watched->list.count; i < count; i++) {                              \
        if (*(const type *)watched->list.fields[i]) {                                              \
            found(watched->list.owners[i], argument);                                              \
        }                                                                                          \
    }
    FIND(words, uint64_t)
    FIND(numbers, uint32_t)
    FIND(bytes, uint8_t)
    for (size_t i = 0; i < watched->counts.count; i += 2) {
        const uint32_t *const *pair = (const uint32_t *const *)&watched->counts.fields[i];
        if (*pair[0] != *pair[1]) {
            found(watched->counts.owners[i], argument);
        }
    }
}
