/* The middle of zend_accel_globals, of ext/opcache/ZendAccelerator.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_OPCACHE_H
#define PHP_SCOPE_ENGINE_PRIVATE_OPCACHE_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

/* Follows the directives. */
typedef struct engine_opcache_globals {
    zend_string *directory;
    zend_string *include_path;
    char include_path_key[32];
    char directory_key[32];
    int include_path_key_length;
    bool checks_include_path;
    int directory_key_length;
    bool checks_directory;
    int auto_globals_mask;
    time_t request_time;
} engine_opcache_globals;

/* opcache starts after every extension, so call this in a script for which it is on, and outside
 * requests. NULL if the globals are not as above. */
engine_opcache_globals *php_scope_probe_opcache(void);
/* ZCG(accelerator_enabled), or NULL. */
bool *php_scope_probe_opcache_flag(void);

#pragma GCC visibility pop

#endif
