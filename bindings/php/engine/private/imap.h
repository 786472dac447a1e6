/* zend_imap_globals, of ext/imap/php_imap.h, which PHP bundled until 8.3. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_IMAP_H
#define PHP_SCOPE_ENGINE_PRIVATE_IMAP_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_imap_messages {
    void *alerts;
    void *errors;
} engine_imap_messages;

typedef struct engine_imap_globals {
    char *user;
    char *password;
    engine_imap_messages messages;
    void *within_a_call[20];
    bool enable_rsh;
} engine_imap_globals;

const char *php_scope_probe_imap(void);

#pragma GCC visibility pop

#endif
