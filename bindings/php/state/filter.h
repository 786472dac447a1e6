/* ext/filter's private copies of the input. */
#ifndef PHP_SCOPE_STATE_FILTER_H
#define PHP_SCOPE_STATE_FILTER_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* A layer that gives scopes input sets it. It returns the server's variables that the current scope
 * was given, or NULL. */
extern zend_array *(*php_scope_given_variables)(void);

/* Whether input reaches the superglobals as it was sent. */
bool php_scope_filter_is_off(void);
void php_scope_filter_forget_post(void);
/* Builds $_GET or $_COOKIE for such a scope. */
void php_scope_filter_parse(const zend_auto_global *global);

#pragma GCC visibility pop

#endif
