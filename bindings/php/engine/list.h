/* An intrusive circular list. A head or a link of zeroes is empty. */
#ifndef PHP_SCOPE_ENGINE_LIST_H
#define PHP_SCOPE_ENGINE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct php_scope_link {
    struct php_scope_link *next;
    struct php_scope_link *previous;
} php_scope_link;

#define PHP_SCOPE_LINKED(link, type, member) ((type *)((char *)(link)-offsetof(type, member)))
/* The body must leave `link` in the list. */
#define PHP_SCOPE_EACH_LINK(link, head)                                                            \
    for (php_scope_link * (link) = (head)->next; (link) && (link) != (head); (link) = (link)->next)

/* NULL if the list is empty. */
static inline php_scope_link *php_scope_list_first(const php_scope_link *head)
{
    return head->next == head ? NULL : head->next;
}

static inline void php_scope_list_append(php_scope_link *head, php_scope_link *link)
{
    php_scope_link *last = head->previous ? head->previous : head;
    *link = (php_scope_link){head, last};
    last->next = head->previous = link;
}

/* Does nothing if it is in no list. */
static inline void php_scope_list_remove(php_scope_link *link)
{
    if (link->next) {
        link->previous->next = link->next;
        link->next->previous = link->previous;
        *link = (php_scope_link){0};
    }
}

/* Removes the first link, and returns it. */
static inline php_scope_link *php_scope_list_take(php_scope_link *head)
{
    php_scope_link *first = php_scope_list_first(head);
    if (first) {
        php_scope_list_remove(first);
    }
    return first;
}

#endif
