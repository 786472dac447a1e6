/* ps_files, of ext/session/mod_files.c. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_SESSION_FILES_H
#define PHP_SCOPE_ENGINE_PRIVATE_SESSION_FILES_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_session_files {
    zend_string *last_key;
    zend_string *basedir;
    size_t dirdepth;
    size_t st_size;
    int filemode;
    int fd;
} engine_session_files;

struct ps_module_struct;
const char *php_scope_probe_session_files(const struct ps_module_struct *files);

#pragma GCC visibility pop

#endif
