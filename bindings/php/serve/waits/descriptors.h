/* What is known of each file descriptor: whose it is, and who waits for it. */
#ifndef PHP_SCOPE_SERVE_WAITS_DESCRIPTORS_H
#define PHP_SCOPE_SERVE_WAITS_DESCRIPTORS_H

#include "../../engine/list.h"
#include "redis_state.h"

#pragma GCC visibility push(hidden)

typedef enum php_scope_descriptor_use {
    PHP_SCOPE_UNKNOWN_DESCRIPTOR,
    PHP_SCOPE_PIPE,
    PHP_SCOPE_SOCKET,        /* PHP code has it, as a stream or a Socket */
    PHP_SCOPE_DRIVER_SOCKET, /* it is inside an object, such as a PDO */
} php_scope_descriptor_use;

typedef struct php_scope_descriptor {
    int number;
    php_scope_descriptor_use use;
    zend_ulong owner;     /* the number of an instance; 0 for the root, and for a driver's */
    php_scope_link *list; /* of those that are severed together, or NULL */
    php_scope_link in_list;
    ino_t inode; /* not every close() is seen, so the number alone proves nothing */
    unsigned forks;
    struct php_scope_turn *turn; /* see hold.h */

    /* See transactions.c. */
    php_scope_redis_state redis_state;
    zend_ulong redis_request;
    php_scope_link in_transactions;

    /* The poller's. */
    php_scope_link watches;
    uint32_t wanted;
    bool is_registered;
} php_scope_descriptor;

extern PHP_SCOPE_PER_THREAD struct php_scope_descriptor_table {
    php_scope_descriptor **by_number;
    size_t count;
} php_scope_descriptors_template;
#define php_scope_descriptors PHP_SCOPE_THREAD_COPY(php_scope_descriptors_template)

/* How many forks lie behind this process. What it has inherited is still its parent's. */
extern unsigned php_scope_forks;

/* NULL if nothing is known. */
static zend_always_inline php_scope_descriptor *php_scope_find_descriptor(int number)
{
    return (size_t)number < php_scope_descriptors.count ? php_scope_descriptors.by_number[number]
                                                        : NULL;
}

/* For one of which nothing is known. */
php_scope_descriptor *php_scope_add_descriptor(int number);

static zend_always_inline php_scope_descriptor *php_scope_descriptor_of(int number)
{
    php_scope_descriptor *known = php_scope_find_descriptor(number);
    return EXPECTED(known) ? known : php_scope_add_descriptor(number);
}

/* `list` may be NULL. */
void php_scope_assign_descriptor(int number, php_scope_descriptor_use use, zend_ulong owner,
                                 php_scope_link *list);
/* Empties a list. Its sockets stay open. */
void php_scope_release_descriptors(php_scope_link *list);
/* Empties a list, and ends the connections of its sockets. */
void php_scope_sever_descriptors(php_scope_link *list);
/* Ends a connection, so that reads and writes fail, and leaves the descriptor to its user. False if
 * it is no connected socket. `forks` is php_scope_forks as it was when the socket came into use. */
bool php_scope_sever_socket(int number, unsigned forks);
void php_scope_free_descriptors(void);

#pragma GCC visibility pop

#endif
