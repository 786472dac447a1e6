/* ext/mbstring's encodings, its output conversion and its regular expression search. */
#include "../../engine/private/mbstring.h"
#include "../aside.h"
#include "../request_state.h"
#include "../sapi/ini_effects.h"

typedef struct chosen_encoding {
    const void *encoding;
    bool is_set;
} chosen_encoding;

typedef struct detect_order {
    const void **list;
    size_t size;
} detect_order;

typedef struct substitute_character {
    int mode_and_code[2];
} substitute_character;

typedef struct input_report {
    void *identified[5];
    size_t illegal_count;
} input_report;

typedef struct regex_state {
    engine_mb_regex *regex;
} regex_state;

static void copy_order(void *state, const void *origin)
{
    (void)origin;
    detect_order *order = state;
    size_t size = order->size * sizeof(*order->list);
    order->list = (const void **)memcpy(emalloc(size), (const void *)order->list, size);
}

static void destroy_order(void *state)
{
    efree((void *)((detect_order *)state)->list);
}

static void start_converter(void *state, const void *origin)
{
    (void)origin;
    *(engine_mb_converter *)state = (engine_mb_converter){0};
}

static void destroy_converter(void *state)
{
    php_scope_free_mb_converter(state);
}

/* With a cache of its own: that has no limit, and another request could replace a pattern in use.
 */
static void copy_regex(void *state, const void *origin)
{
    (void)origin;
    const engine_mb_regex *theirs = ((regex_state *)state)->regex;
    engine_mb_regex *own = emalloc(sizeof(*own));
    *own = *theirs;
    own->search = (struct engine_mb_search){0};
    zend_hash_init(&own->compiled, 0, NULL, theirs->compiled.pDestructor, false);
    ((regex_state *)state)->regex = own;
}

static void destroy_regex(void *state)
{
    php_scope_free_mb_regex(((regex_state *)state)->regex);
}

static const php_scope_request_state internal = {.size = sizeof(chosen_encoding)};
static const php_scope_request_state output = {.size = sizeof(chosen_encoding)};
static const php_scope_request_state substitute = {.size = sizeof(substitute_character)};
static const php_scope_request_state input = {.size = sizeof(input_report)};
static const php_scope_request_state order = {
    .size = sizeof(detect_order),
    .copy = copy_order,
    .destroy = destroy_order,
};
static const php_scope_request_state converter = {
    .size = sizeof(engine_mb_converter),
    .copy = start_converter,
    .destroy = destroy_converter,
    .is_not_inherited = true,
};
static const php_scope_request_state regex = {
    .size = sizeof(regex_state),
    .copy = copy_regex,
    .destroy = destroy_regex,
};

#define SETTERS(X)                                                                                 \
    X(mb_internal_encoding, internal)                                                              \
    X(mb_http_output, output)                                                                      \
    X(mb_detect_order, order)                                                                      \
    X(mb_language, order)                                                                          \
    X(mb_substitute_character, substitute)                                                         \
    X(mb_output_handler, converter)                                                                \
    X(mb_ereg, regex)                                                                              \
    X(mb_eregi, regex)                                                                             \
    X(mb_ereg_match, regex)                                                                        \
    X(mb_ereg_replace, regex)                                                                      \
    X(mb_eregi_replace, regex)                                                                     \
    X(mb_split, regex)                                                                             \
    X(mb_regex_encoding, regex)                                                                    \
    X(mb_regex_set_options, regex)                                                                 \
    X(mb_ereg_replace_callback, regex)                                                             \
    X(mb_ereg_search, regex)                                                                       \
    X(mb_ereg_search_getpos, regex)                                                                \
    X(mb_ereg_search_getregs, regex)                                                               \
    X(mb_ereg_search_init, regex)                                                                  \
    X(mb_ereg_search_pos, regex)                                                                   \
    X(mb_ereg_search_regs, regex)                                                                  \
    X(mb_ereg_search_setpos, regex)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static PHP_SCOPE_PER_THREAD engine_mbstring_globals globals;
#define globals PHP_SCOPE_THREAD_COPY(globals)

static int replay_setting(const php_scope_setting_change *change)
{
    engine_mb_encodings *encodings = globals.encodings;
    engine_mb_encodings kept = *encodings;
    engine_mb_last_globals kept_last = *globals.last;
    const void *regex_encodings[3];
    if (globals.regex) {
        memcpy((void *)regex_encodings, (void *)globals.regex->state->encodings,
               sizeof(regex_encodings));
    }
    int result = php_scope_apply_change(change);
    encodings->internal = kept.internal;
    encodings->output = kept.output;
    memcpy(encodings->substitute, kept.substitute, sizeof(kept.substitute));
    globals.last->internal_is_set = kept_last.internal_is_set;
    globals.last->output_is_set = kept_last.output_is_set;
    if (globals.regex) {
        memcpy((void *)globals.regex->state->encodings, (void *)regex_encodings,
               sizeof(regex_encodings));
    }
    return result;
}

/* These handlers also overwrite what the mb_*() functions set. */
static int change_setting(const php_scope_setting_change *change)
{
    if (change->is_replay) {
        return replay_setting(change);
    }
    php_scope_claim_state(&internal);
    php_scope_claim_state(&output);
    php_scope_claim_state(&substitute);
    if (globals.regex) {
        php_scope_claim_state(&regex);
    }
    return php_scope_apply_change(change);
}

static void hook_settings(void)
{
    static const char *const names[] = {
        "default_charset",
        "internal_encoding",
        "input_encoding",
        "output_encoding",
        "mbstring.internal_encoding",
        "mbstring.http_output",
        "mbstring.substitute_character",
    };
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        php_scope_hook_setting(names[i], change_setting);
    }
}

static void add_states(void)
{
    globals = php_scope_mbstring_globals();
    hook_settings();
    /* php_mb_get_encoding() deprecates an encoding in the middle of replacing these. */
    php_scope_add_callback_string(&globals.last->last_name);
    php_scope_add_callback_global((void *)&globals.last->last_encoding, sizeof(void *),
                                  &(void *){NULL});

    engine_mb_encodings *encodings = globals.encodings;
    php_scope_add_request_state(&internal);
    PHP_SCOPE_MOVE(chosen_encoding, encoding, encodings->internal);
    PHP_SCOPE_MOVE(chosen_encoding, is_set, globals.last->internal_is_set);

    php_scope_add_request_state(&output);
    PHP_SCOPE_MOVE(chosen_encoding, encoding, encodings->output);
    PHP_SCOPE_MOVE(chosen_encoding, is_set, globals.last->output_is_set);

    php_scope_add_request_state(&input);
    PHP_SCOPE_MOVE(input_report, identified, encodings->identified);
    PHP_SCOPE_MOVE(input_report, illegal_count, encodings->illegal_count);
    PHP_SCOPE_WATCH(encodings->identified[0]);
    PHP_SCOPE_WATCH(encodings->illegal_count);

    php_scope_add_request_state(&order);
    PHP_SCOPE_MOVE_ALL(detect_order, encodings->detect_order);
    php_scope_add_request_state(&substitute);
    PHP_SCOPE_MOVE_ALL(substitute_character, encodings->substitute);
    php_scope_add_request_state(&converter);
    PHP_SCOPE_MOVE_ALL(engine_mb_converter, encodings->converter);
    if (globals.regex) {
        php_scope_add_request_state(&regex);
        PHP_SCOPE_MOVE_ALL(regex_state, globals.regex->state);
    }
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_mbstring_feature = {
    .module = "mbstring",
    .probe = php_scope_probe_mbstring,
    .startup = wrap_setters,
    .first_use = add_states,
};
