/* An iterator with nothing in it. Left in a generator's `values`, it is destroyed just before that
 * generator goes on: by zend_generator_resume(), or by zend_generator_throw_exception(). */
#ifndef PHP_SCOPE_ENGINE_EMPTY_ITERATOR_H
#define PHP_SCOPE_ENGINE_EMPTY_ITERATOR_H

#include "compat.h"

#pragma GCC visibility push(hidden)

#define PHP_SCOPE_EMPTY_ITERATOR(destroy)                                                          \
    {                                                                                              \
        .dtor = (destroy), .valid = php_scope_iterator_is_never_valid,                             \
        .get_gc = php_scope_report_iterator_data                                                   \
    }

php_scope_iterator_result php_scope_iterator_is_never_valid(zend_object_iterator *iterator);
HashTable *php_scope_report_iterator_data(zend_object_iterator *iterator, zval **table, int *count);
/* A struct of `size` bytes that starts with the iterator. Its `data` is null. */
void *php_scope_new_empty_iterator(size_t size, const zend_object_iterator_funcs *functions);

#pragma GCC visibility pop

#endif
