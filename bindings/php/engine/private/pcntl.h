/* zend_pcntl_globals, of ext/pcntl/php_pcntl.h, as far as its last error. The order of the fields
 * after its table of handlers differs between versions, so the probe looks for it. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_PCNTL_H
#define PHP_SCOPE_ENGINE_PRIVATE_PCNTL_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

int *php_scope_pcntl_last_error(void);

const char *php_scope_probe_pcntl(void);

#pragma GCC visibility pop

#endif
