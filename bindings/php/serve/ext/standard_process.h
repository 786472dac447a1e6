/* The C locale, for the extensions whose libraries set it. */
#ifndef PHP_SCOPE_SERVE_EXT_STANDARD_PROCESS_H
#define PHP_SCOPE_SERVE_EXT_STANDARD_PROCESS_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Gives the current request, if there is one, its own. */
void php_scope_claim_c_locale(void);

#pragma GCC visibility pop

#endif
