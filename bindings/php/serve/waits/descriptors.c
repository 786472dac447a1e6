#include "descriptors.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

PHP_SCOPE_PER_THREAD struct php_scope_descriptor_table php_scope_descriptors_template;
unsigned php_scope_forks;

php_scope_descriptor *php_scope_add_descriptor(int number)
{
    struct php_scope_descriptor_table *table = &php_scope_descriptors;
    if ((size_t)number >= table->count) {
        size_t count = 2 * (size_t)number + 1;
        table->by_number = safe_perealloc((void *)table->by_number, count, sizeof(void *), 0, true);
        memset((void *)(table->by_number + table->count), 0,
               (count - table->count) * sizeof(void *));
        table->count = count;
    }
    table->by_number[number] = pecalloc(1, sizeof(php_scope_descriptor), true);
    table->by_number[number]->number = number;
    return table->by_number[number];
}

static ino_t inode_of(int number)
{
    struct stat status;
    return fstat(number, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

void php_scope_assign_descriptor(int number, php_scope_descriptor_use use, zend_ulong owner,
                                 php_scope_link *list)
{
    php_scope_descriptor *descriptor = php_scope_descriptor_of(number);
    php_scope_list_remove(&descriptor->in_list);
    if (use != descriptor->use || owner != descriptor->owner) {
        php_scope_list_remove(&descriptor->in_transactions);
        descriptor->redis_state = 0;
    }
    descriptor->use = use;
    descriptor->owner = owner;
    descriptor->list = list;
    if (list) {
        php_scope_list_append(list, &descriptor->in_list);
        descriptor->inode = inode_of(number);
        descriptor->forks = php_scope_forks;
    }
}

static php_scope_descriptor *take_descriptor(php_scope_link *list)
{
    php_scope_link *link = php_scope_list_take(list);
    if (!link) {
        return NULL;
    }
    php_scope_descriptor *descriptor = PHP_SCOPE_LINKED(link, php_scope_descriptor, in_list);
    descriptor->list = NULL;
    return descriptor;
}

void php_scope_release_descriptors(php_scope_link *list)
{
    while (take_descriptor(list)) {
    }
}

void php_scope_sever_descriptors(php_scope_link *list)
{
    for (const php_scope_descriptor *next = NULL; (next = take_descriptor(list));) {
        if (next->inode && next->inode == inode_of(next->number)) {
            php_scope_sever_socket(next->number, next->forks);
        }
    }
}

/* shutdown() would end the parent's connection too. */
static bool replace_with_dead_socket(int number)
{
    int dead = socket(AF_UNIX, SOCK_STREAM, 0);
    bool is_replaced = dead >= 0 && dup3(dead, number, O_CLOEXEC) >= 0;
    if (dead >= 0) {
        close(dead);
    }
    return is_replaced;
}

bool php_scope_sever_socket(int number, unsigned forks)
{
    int is_listening = 0;
    socklen_t size = sizeof(is_listening);
    if (getsockopt(number, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size) != 0 || is_listening) {
        return false;
    }
    if (forks != php_scope_forks) {
        return replace_with_dead_socket(number);
    }
    shutdown(number, SHUT_RDWR);
    /* An answer that has arrived must not reach whoever reads next. */
    char unread[4096];
    int count = 0;
    while (ioctl(number, FIONREAD, &count) == 0 && count > 0 &&
           recv(number, unread, sizeof(unread), MSG_DONTWAIT) > 0) {
    }
    return true;
}

void php_scope_free_descriptors(void)
{
    for (size_t i = 0; i < php_scope_descriptors.count; i++) {
        pefree(php_scope_descriptors.by_number[i], true);
    }
    pefree((void *)php_scope_descriptors.by_number, true);
    php_scope_descriptors = (struct php_scope_descriptor_table){0};
}
