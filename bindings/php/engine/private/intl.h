/* The start of zend_intl_globals, of ext/intl/php_intl.h, and intl_error, of intl_error.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_INTL_H
#define PHP_SCOPE_ENGINE_PRIVATE_INTL_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_intl_error {
#if PHP_VERSION_ID >= 80500
    zend_string *message;
    int code;
#else
    int code;
    int owns_message;
    char *message;
#endif
} engine_intl_error;

typedef struct engine_intl_globals {
    void *sorting_collator;
    char *default_locale;
    void *sorting_comparison;
    void *grapheme_iterator;
    engine_intl_error error;
    zend_long error_level;
} engine_intl_globals;

const char *php_scope_probe_intl(void);
/* As intl_free_custom_error_msg(). */
void php_scope_free_intl_error(engine_intl_error *error);

#pragma GCC visibility pop

#endif
