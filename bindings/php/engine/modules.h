/* Other extensions, and their functions and classes. */
#ifndef PHP_SCOPE_ENGINE_MODULES_H
#define PHP_SCOPE_ENGINE_MODULES_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* Warns that `structure` is not what the extension was built for. Returns false. */
bool php_scope_refuse(const char *structure);
/* Replaces the handler of a function, or of a method if `ce` is given. `name` is in lower case.
 * Does nothing if there is none, as under disable_functions. */
void php_scope_wrap(zend_class_entry *ce, const char *name, zif_handler wrapper,
                    zif_handler *original);
/* Whether the running function is one whose handler is `wrapper`. */
bool php_scope_is_in_wrapper(zif_handler wrapper);
/* NULL unless it is loaded. */
const zend_module_entry *php_scope_module(const char *name);
/* Stores in `*function` one that `module` exports or links to, if there is one. */
bool php_scope_find_export(const zend_module_entry *module, const char *name, void *function);
/* The calling thread's globals of `module`. */
void *php_scope_module_globals(const zend_module_entry *module);
/* Calls an internal function with no arguments, in a probe too. False if there is none. */
bool php_scope_call_internal(const char *name, zval *result);
/* For probes: whether the internal function `name` returns what is in `field`. */
bool php_scope_returns_field(const char *name, int *field);
/* `name` is in lower case. */
zend_class_entry *php_scope_find_class(const char *name);
/* For a table that a stub generates. Call in MINIT. */
bool php_scope_add_functions(zend_class_entry *ce, const zend_function_entry *functions);

#pragma GCC visibility pop

#endif
