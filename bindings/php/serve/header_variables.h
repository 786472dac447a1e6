/* A request's headers as CGI variables (RFC 3875, 4.1.18), for servers. */
#ifndef PHP_SCOPE_SERVE_HEADER_VARIABLES_H
#define PHP_SCOPE_SERVE_HEADER_VARIABLES_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Each header is a string or a list of them. False if one's variable is there already, or after
 * throwing. */
bool php_scope_add_header_variables(zend_array *variables, zend_array *headers);

#pragma GCC visibility pop

#endif
