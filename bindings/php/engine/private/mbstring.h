/* zend_mbstring_globals, of ext/mbstring/mbstring.h, which does not always match the build, and
 * zend_mb_regex_globals, of ext/mbstring/php_mbregex.c. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_MBSTRING_H
#define PHP_SCOPE_ENGINE_PRIVATE_MBSTRING_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

/* What mb_output_handler() keeps between its calls. */
typedef struct engine_mb_converter {
#if PHP_VERSION_ID >= 80300
    unsigned state[2];
#else
    void *filter;
#endif
} engine_mb_converter;

typedef struct engine_mb_encodings {
    char *internal_name;
    const void *configured_internal;
    const void *internal;
    const void *configured_output;
    const void *output;
    void *identified[5];
    const void *configured_lists[4];
    const void **detect_order;
    size_t detect_order_size;
    const void *default_lists[2];
#if PHP_VERSION_ID >= 80300
    HashTable *all;
#endif
    int configured_substitute[2];
    int substitute[2];
    int language;
    bool translates_input;
    bool is_strict;
    size_t illegal_count;
    engine_mb_converter converter;
    void *converted_types;
} engine_mb_encodings;

typedef struct engine_mb_regex {
    const void *encodings[3];
    HashTable compiled;
    struct engine_mb_search {
        zval subject;
        zval *unused;
        size_t position;
        void *pattern; /* in `compiled` */
        void *groups;
    } search;
    unsigned options;
    void *syntax;
} engine_mb_regex;

/* Follows the encodings in a build that has mb_ereg(). */
typedef struct engine_mb_regex_globals {
    engine_mb_regex *state;
    zend_long stack_limit;
} engine_mb_regex_globals;

typedef struct engine_mb_last_globals {
    zend_string *last_name;
    const void *last_encoding;
    bool internal_is_set;
    bool output_is_set;
} engine_mb_last_globals;

typedef struct engine_mbstring_globals {
    engine_mb_encodings *encodings;
    engine_mb_regex_globals *regex; /* NULL in a build without mb_ereg() */
    engine_mb_last_globals *last;
} engine_mbstring_globals;

const char *php_scope_probe_mbstring(void);
engine_mbstring_globals php_scope_mbstring_globals(void);
void php_scope_free_mb_converter(engine_mb_converter *converter);
void php_scope_free_mb_regex(engine_mb_regex *regex);

#pragma GCC visibility pop

#endif
