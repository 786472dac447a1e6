/* ext/mbstring's encodings, its output conversion and its regular expression search. */
#include "hidden.h"

/* zend_mbstring_globals, in parts: its header does not always match the build. */
typedef struct encodings {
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
#if PHP_VERSION_ID >= 80300
    unsigned converter[2];
#else
    void *converter;
#endif
    void *converted_types;
} encodings;

typedef struct regex_state {
    const void *encodings[3];
    HashTable compiled;
    struct search {
        zval subject;
        zval *unused;
        size_t position;
        void *pattern; /* in `compiled` */
        void *groups;
    } search;
    unsigned options;
    void *syntax;
} regex_state;

/* Follows the encodings in a build that has mb_ereg(). */
typedef struct regex_globals {
    regex_state *state;
    zend_long stack_limit;
} regex_globals;

typedef struct last_globals {
    const void *last_used[2];
    bool internal_is_set;
    bool output_is_set;
} last_globals;

static void (*free_groups)(void *groups, int free_itself);

#define REGEX PHP_SCOPE_PIECE(MB_REGEX)
#define SETTERS(X)                                                                                 \
    X(mb_internal_encoding, PHP_SCOPE_PIECE(MB_INTERNAL) | PHP_SCOPE_PIECE(MB_INTERNAL_IS_SET))    \
    X(mb_http_output, PHP_SCOPE_PIECE(MB_OUTPUT) | PHP_SCOPE_PIECE(MB_OUTPUT_IS_SET))              \
    X(mb_detect_order, PHP_SCOPE_PIECE(MB_DETECT_ORDER))                                           \
    X(mb_language, PHP_SCOPE_PIECE(MB_DETECT_ORDER))                                               \
    X(mb_substitute_character, PHP_SCOPE_PIECE(MB_SUBSTITUTE))                                     \
    X(mb_output_handler, PHP_SCOPE_PIECE(MB_CONVERTER))                                            \
    X(mb_regex_encoding, REGEX)                                                                    \
    X(mb_regex_set_options, REGEX)                                                                 \
    X(mb_ereg_search, REGEX)                                                                       \
    X(mb_ereg_search_getpos, REGEX)                                                                \
    X(mb_ereg_search_getregs, REGEX)                                                               \
    X(mb_ereg_search_init, REGEX)                                                                  \
    X(mb_ereg_search_pos, REGEX)                                                                   \
    X(mb_ereg_search_regs, REGEX)                                                                  \
    X(mb_ereg_search_setpos, REGEX)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

typedef struct detect_order {
    const void **list;
    size_t size;
} detect_order;

static void separate_order(void *state)
{
    detect_order *order = state;
    size_t size = order->size * sizeof(*order->list);
    order->list = (const void **)memcpy(emalloc(size), (const void *)order->list, size);
}

static void release_order(void *state)
{
    efree((void *)((detect_order *)state)->list);
}

static void forget_converter(void *state)
{
    memset(state, 0, sizeof((encodings){0}.converter));
}

static void release_converter(void *state)
{
    void (*free_converter)(void *converter) = NULL;
    if (PHP_VERSION_ID < 80300 && *(void **)state &&
        php_scope_find_export(php_scope_module("mbstring"), "mbfl_buffer_converter_delete",
                              (void *)&free_converter)) {
        free_converter(*(void **)state);
    }
}

/* With a cache of its own: another request could replace the pattern that a search points to. */
static void separate_regex(void *state)
{
    const regex_state *theirs = *(regex_state **)state;
    regex_state *own = emalloc(sizeof(*own));
    *own = *theirs;
    own->search = (struct search){0};
    zend_hash_init(&own->compiled, 0, NULL, theirs->compiled.pDestructor, false);
    *(regex_state **)state = own;
}

static void release_regex(void *state)
{
    regex_state *own = *(regex_state **)state;
    zval_ptr_dtor(&own->search.subject);
    if (own->search.groups) {
        free_groups(own->search.groups, true);
    }
    zend_hash_destroy(&own->compiled);
    efree(own);
}

static const zend_ini_entry *regex_entry(void)
{
    return php_scope_ini_entry("mbstring.regex_stack_limit");
}

static void describe_pieces(void)
{
    encodings *own = php_scope_module_globals(php_scope_module("mbstring"));
    regex_globals *regex = (regex_globals *)(own + 1);
    last_globals *last = (last_globals *)(regex_entry() ? regex + 1 : regex);
    PHP_SCOPE_DESCRIBE(MB_INTERNAL, PHP_SCOPE_POINTER(own->internal));
    PHP_SCOPE_DESCRIBE(MB_INTERNAL_IS_SET, PHP_SCOPE_FIELD(last->internal_is_set));
    PHP_SCOPE_DESCRIBE(MB_OUTPUT, PHP_SCOPE_POINTER(own->output));
    PHP_SCOPE_DESCRIBE(MB_OUTPUT_IS_SET, PHP_SCOPE_FIELD(last->output_is_set));
    PHP_SCOPE_DESCRIBE(MB_DETECT_ORDER, PHP_SCOPE_FIELDS(own->detect_order, own->detect_order_size),
                       .separate = separate_order, .release = release_order);
    PHP_SCOPE_DESCRIBE(MB_SUBSTITUTE, PHP_SCOPE_FIELD(own->substitute));
    PHP_SCOPE_DESCRIBE(MB_CONVERTER, PHP_SCOPE_FIELD(own->converter), .separate = forget_converter,
                       .release = release_converter);
    PHP_SCOPE_DESCRIBE(MB_INPUT_ENCODING, PHP_SCOPE_FIELD(own->identified));
    PHP_SCOPE_DESCRIBE(MB_ILLEGAL_COUNT, PHP_SCOPE_FIELD(own->illegal_count));
    if (regex_entry()) {
        PHP_SCOPE_DESCRIBE(MB_REGEX, PHP_SCOPE_POINTER(regex->state), .separate = separate_regex,
                           .release = release_regex);
    }
    php_scope_watched.mb_input_encoding = own->identified;
    php_scope_watched.mb_illegal_count = &own->illegal_count;
}

static bool wrap_setters(void)
{
    if (!php_scope_ini_is_at(php_scope_ini_entry("mbstring.strict_detection"),
                             offsetof(encodings, is_strict))) {
        return php_scope_refuse("zend_mbstring_globals");
    }
    if (regex_entry() &&
        (!php_scope_ini_is_at(regex_entry(),
                              sizeof(encodings) + offsetof(regex_globals, stack_limit)) ||
         !php_scope_find_export(php_scope_module("mbstring"), "onig_region_free",
                                (void *)&free_groups))) {
        return php_scope_refuse("zend_mb_regex_globals");
    }
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_hidden_mbstring_feature = {
    .module = "mbstring",
    .startup = wrap_setters,
    .first_use = describe_pieces,
};
