/* Output that the Exchange has yet to get, or input that the script has. */
#ifndef PHP_SCOPE_SERVE_CLIENT_BACKLOG_H
#define PHP_SCOPE_SERVE_CLIENT_BACKLOG_H

#include "../request.h"

#pragma GCC visibility push(hidden)

static zend_always_inline size_t php_scope_backlog_size(const php_scope_backlog *backlog)
{
    return (backlog->memory.s ? ZSTR_LEN(backlog->memory.s) : 0) +
           (size_t)(backlog->file_end - backlog->file_start);
}

void php_scope_backlog_add(php_scope_backlog *backlog, const char *bytes, size_t length);
/* The oldest piece of a backlog that is not empty. NULL if its file cannot be read. */
zend_string *php_scope_backlog_take(php_scope_backlog *backlog);
/* Leaves `earlier` empty. */
void php_scope_backlog_prepend(php_scope_backlog *backlog, php_scope_backlog *earlier);
/* With a limit of its own on what stays in memory. False, with nothing added, if the file fails. */
bool php_scope_backlog_store(php_scope_backlog *backlog, const char *bytes, size_t length,
                             size_t memory_limit);
/* Takes the first bytes of one that is not empty. Returns how many, or 0 if the file fails. */
size_t php_scope_backlog_read(php_scope_backlog *backlog, char *buffer, size_t most);
void php_scope_backlog_clear(php_scope_backlog *backlog);

#pragma GCC visibility pop

#endif
