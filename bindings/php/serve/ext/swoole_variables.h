/* What Swoole's HTTP server knows of a request, as CGI variables. */
#ifndef PHP_SCOPE_SERVE_EXT_SWOOLE_VARIABLES_H
#define PHP_SCOPE_SERVE_EXT_SWOOLE_VARIABLES_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* `server` and `headers` are properties of a Swoole\Http\Request, and `fixed` wins over them. It
 * throws if a header is neither a string nor a list of them. */
zend_array *php_scope_swoole_variables(const zend_array *server, zend_array *headers,
                                       zend_array *fixed);

#pragma GCC visibility pop

#endif
