/* Output that the Exchange has yet to get. */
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
void php_scope_backlog_clear(php_scope_backlog *backlog);

#pragma GCC visibility pop

#endif
