/* A set of environment variables, which never changes once it is made. */
#ifndef PHP_SCOPE_SERVE_EXT_ENVIRONMENT_H
#define PHP_SCOPE_SERVE_EXT_ENVIRONMENT_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* It has the shape of `environ`. Each function that returns one gives the caller a reference. */
typedef char **php_scope_environment;

php_scope_environment php_scope_environment_of(char *const *variables);
/* The same, but the strings stay the caller's. */
php_scope_environment php_scope_environment_borrowing(char *const *variables);
/* `setting` is NAME=VALUE, or NAME to leave that variable out. */
php_scope_environment php_scope_environment_with(php_scope_environment old, const char *setting);
void php_scope_environment_hold(php_scope_environment environment);
void php_scope_environment_release(php_scope_environment environment);
/* NULL if it has no such variable. */
const char *php_scope_environment_find(char *const *variables, const char *name);
/* At the end of a script. */
void php_scope_free_spare_environments(void);

#pragma GCC visibility pop

#endif
