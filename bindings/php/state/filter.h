/* ext/filter's private copies of the input. */
#ifndef PHP_SCOPE_STATE_FILTER_H
#define PHP_SCOPE_STATE_FILTER_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Makes `variables` what filter_input() reads in the current scope. `track` is a TRACK_VARS_. */
void php_scope_filter_set(int track, zend_array *variables);
void php_scope_filter_forget_post(void);
/* Builds $_GET or $_COOKIE, and ext/filter's copy. */
void php_scope_filter_parse(int track, const zend_auto_global *global);

#pragma GCC visibility pop

#endif
