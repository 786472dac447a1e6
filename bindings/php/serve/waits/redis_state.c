#include "redis_state.h"

enum {
    QUEUEING = 1 << 0,
    WATCHING = 1 << 1,
    CHANNELS = 1 << 2,
    PATTERNS = 1 << 3,
    SHARDS = 1 << 4,
    MONITORING = 1 << 5,
    EVERYTHING = (1 << 6) - 1,
};

static const struct command {
    const char *name;
    size_t length;
    php_scope_redis_state begins;
    php_scope_redis_state ends;
} commands[] = {
    {ZEND_STRL("multi"), QUEUEING, 0},           {ZEND_STRL("watch"), WATCHING, 0},
    {ZEND_STRL("subscribe"), CHANNELS, 0},       {ZEND_STRL("psubscribe"), PATTERNS, 0},
    {ZEND_STRL("ssubscribe"), SHARDS, 0},        {ZEND_STRL("monitor"), MONITORING, 0},
    {ZEND_STRL("exec"), 0, QUEUEING | WATCHING}, {ZEND_STRL("discard"), 0, QUEUEING | WATCHING},
    {ZEND_STRL("unwatch"), 0, WATCHING},         {ZEND_STRL("unsubscribe"), 0, CHANNELS},
    {ZEND_STRL("punsubscribe"), 0, PATTERNS},    {ZEND_STRL("sunsubscribe"), 0, SHARDS},
    {ZEND_STRL("reset"), 0, EVERYTHING},
};

/* To unsubscribe from some channels may leave others, and EXEC without MULTI is an error. */
static bool ends_anything(const struct command *command, php_scope_redis_state state,
                          bool has_arguments)
{
    return !has_arguments && (command->ends != (QUEUEING | WATCHING) || (state & QUEUEING));
}

php_scope_redis_state php_scope_redis_after_command(php_scope_redis_state state, const char *name,
                                                    size_t length, bool has_arguments)
{
    for (size_t i = 0; i < sizeof(commands) / sizeof(commands[0]); i++) {
        const struct command *command = &commands[i];
        if (command->length == length &&
            zend_binary_strcasecmp(command->name, length, name, length) == 0) {
            return (ends_anything(command, state, has_arguments) ? state & ~command->ends : state) |
                   command->begins;
        }
    }
    return state;
}

/* Reads a line such as "*2\r\n". Returns what follows it, or NULL. A zend_string ends with a NUL,
 * at which each comparison stops. */
static const char *read_header(const char *text, char mark, size_t *number)
{
    enum { MOST_DIGITS = 9 };
    if (*text != mark) {
        return NULL;
    }
    const char *digits = ++text;
    for (*number = 0; *text >= '0' && *text <= '9' && text < digits + MOST_DIGITS; text++) {
        *number = *number * 10 + (size_t)(*text - '0');
    }
    return text > digits && text[0] == '\r' && text[1] == '\n' ? text + 2 : NULL;
}

php_scope_redis_state php_scope_redis_after_writing(php_scope_redis_state state,
                                                    const zend_string *bytes)
{
    const char *text = ZSTR_VAL(bytes);
    const char *end = text + ZSTR_LEN(bytes);
    for (size_t words = 0; (text = read_header(text, '*', &words));) {
        for (size_t i = 0, length = 0; i < words; i++, text += length + 2) {
            text = read_header(text, '$', &length);
            if (!text || length + 2 > (size_t)(end - text)) {
                return state;
            }
            if (i == 0) {
                state = php_scope_redis_after_command(state, text, length, words > 1);
            }
        }
    }
    return state;
}
