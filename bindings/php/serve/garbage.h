/* What one request drops or collects of another's. */
#ifndef PHP_SCOPE_SERVE_GARBAGE_H
#define PHP_SCOPE_SERVE_GARBAGE_H

#include "makers.h"

#pragma GCC visibility push(hidden)

/* Whether the last work of what `maker` has made must run elsewhere than here. */
bool php_scope_is_foreign(php_scope_maker maker);
/* Calls `body` where it would call the destructor of such an object. */
void php_scope_finalize_with_maker(php_scope_maker maker, void (*body)(void *argument),
                                   void *argument);

#pragma GCC visibility pop

#endif
