/* Frameworks such as CodeIgniter know the command line by `defined('STDIN')`. The constant has to
 * stay, since the event loop may use it in a request. */
#ifndef PHP_SCOPE_SERVE_SAPI_STDIN_CONSTANT_H
#define PHP_SCOPE_SERVE_SAPI_STDIN_CONSTANT_H

#include "../../engine/compat.h"

#pragma GCC visibility push(hidden)

/* Makes that test false in a request. The tree then reads PHP_SAPI. */
void php_scope_rewrite_stdin_tests(zend_ast **place);

#pragma GCC visibility pop

#endif
