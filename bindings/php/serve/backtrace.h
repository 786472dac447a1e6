/* A backtrace ends where its request was entered. */
#ifndef PHP_SCOPE_SERVE_BACKTRACE_H
#define PHP_SCOPE_SERVE_BACKTRACE_H

#include "request.h"

#pragma GCC visibility push(hidden)

/* A call that runs in a request. */
typedef struct php_scope_entry {
    struct php_scope_entry *outer;
    zend_execute_data *frame; /* the caller's */
    const php_scope_request *request;
} php_scope_entry;

/* Round each call into the current request's scope, whether it returns or jumps. */
void php_scope_note_entry(php_scope_entry *entry);
void php_scope_forget_entry(const php_scope_entry *entry);

#pragma GCC visibility pop

#endif
