/* The table of php_scope.h. A layer above fills in its own entries in MINIT. */
#ifndef PHP_SCOPE_SCOPE_API_H
#define PHP_SCOPE_SCOPE_API_H

#include "runtime.h"

#include "../php_scope.h"

extern ZEND_DLEXPORT php_scope_api php_scope;
extern ZEND_DLEXPORT const size_t php_scope_size;

#endif
