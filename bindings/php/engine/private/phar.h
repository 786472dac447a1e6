/* Both ends of zend_phar_globals, and the middle of phar_archive_data, of ext/phar/phar_internal.h.
 */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_PHAR_H
#define PHP_SCOPE_ENGINE_PRIVATE_PHAR_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

/* The tables are made when a script first uses Phar. */
typedef struct engine_phar_globals {
    HashTable copied;
    HashTable archives; /* by path */
    void *cached_files;
    HashTable aliases;
    int munged_variables;
} engine_phar_globals;

/* Where in an archive a relative include starts. */
typedef struct engine_phar_directory {
    char *path;
    uint32_t length;
    uint32_t is_chosen; /* a bool and its padding, since 8.4 */
} engine_phar_directory;

engine_phar_directory *php_scope_phar_directory(void);

/* Whether no Phar object or stream has the archive open. False if its layout is not known. */
bool php_scope_is_archive_idle(const void *archive);
/* Phar remembers the archive that it last found, without counting that. */
void php_scope_forget_last_archive(void);
const char *php_scope_probe_phar(void);

#pragma GCC visibility pop

#endif
