/* Running a file a second time, although declaring anything twice is fatal. */
#ifndef PHP_SCOPE_ENGINE_REDECLARATION_H
#define PHP_SCOPE_ENGINE_REDECLARATION_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Whether a file's code has declared a function or a class as it ran. */
bool php_scope_would_redeclare(const zend_op_array *code);
/* Compiles a file without the functions and classes that it has declared, and without opcache. */
zend_op_array *php_scope_compile_undeclared(zend_string *path);

#pragma GCC visibility pop

#endif
