/* The boilerplate of an extension that only tests load. */
#ifndef TESTS_MODULE_H
#define TESTS_MODULE_H

#include "php.h"

#ifdef ZTS
ZEND_TSRMLS_CACHE_DEFINE()
#endif

static inline zend_result find_thread_globals(int type, int module_number)
{
    (void)type, (void)module_number;
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    return SUCCESS;
}

/* clang-format off */
ZEND_BEGIN_ARG_INFO_EX(any_arguments, 0, 0, 0)
    ZEND_ARG_VARIADIC_INFO(0, arguments)
ZEND_END_ARG_INFO()

#define TEST_MODULE(name, functions, start, ...)                                                   \
    static const zend_module_dep dependencies[] = {__VA_ARGS__ ZEND_MOD_END};                      \
    static PHP_MINIT_FUNCTION(name)                                                                \
    {                                                                                              \
        find_thread_globals(type, module_number);                                                  \
        return (start) ? SUCCESS : FAILURE;                                                        \
    }                                                                                              \
    zend_module_entry name##_module_entry = {                                                      \
        STANDARD_MODULE_HEADER_EX, NULL, dependencies, #name, functions, PHP_MINIT(name), NULL,    \
        find_thread_globals, NULL, NULL, NO_VERSION_YET, STANDARD_MODULE_PROPERTIES,               \
    };                                                                                             \
    ZEND_GET_MODULE(name)
/* clang-format on */

#endif
