#include "empty_iterator.h"

php_scope_iterator_result php_scope_iterator_is_never_valid(zend_object_iterator *iterator)
{
    (void)iterator;
    return FAILURE;
}

HashTable *php_scope_report_iterator_data(zend_object_iterator *iterator, zval **table, int *count)
{
    *table = &iterator->data;
    *count = 1;
    return NULL;
}

void *php_scope_new_empty_iterator(size_t size, const zend_object_iterator_funcs *functions)
{
    zend_object_iterator *iterator = emalloc(size);
    zend_iterator_init(iterator);
    iterator->funcs = functions;
    iterator->index = 0;
    ZVAL_NULL(&iterator->data);
    return iterator;
}
