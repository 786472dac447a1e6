/* What preg_last_error() returns, and the offsets of a match that is calling back. */
#include "../aside.h"
#include "../request_state.h"

#include "ext/pcre/php_pcre.h"

static const php_scope_request_state kind = {.size = sizeof(php_pcre_error_code)};

/* php_pcre_replace_func_impl() borrows the one block that all matches share, and at its end marks
 * the block as it found it. If calls end out of order, that frees it under another. So the block is
 * kept from all of them, for as long as any runs. */
static PHP_SCOPE_PER_THREAD struct {
    pcre2_match_data *block;
    uint32_t calls;
} kept;
#define kept PHP_SCOPE_THREAD_COPY(kept)
static zend_string *any_pattern;

static void keep_block(void)
{
    pcre2_code *code = pcre_get_compiled_regex(any_pattern, NULL);
    kept.block = code ? php_pcre_create_match_data(1, code) : NULL;
}

static void return_block(void)
{
    if (kept.block) {
        php_pcre_free_match_data(kept.block);
    }
    kept.block = NULL;
    kept.calls = 0;
}

static void replace(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    if (!php_scope_is_serving) {
        function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    if (!kept.calls++) {
        keep_block();
    }
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (kept.calls && !--kept.calls) {
        return_block();
    }
}

#define REPLACERS(X) X(preg_replace_callback) X(preg_replace_callback_array)
#define DEFINE_REPLACER(name)                                                                      \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        replace(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_##name);                                  \
    }
REPLACERS(DEFINE_REPLACER)

static bool wrap_replacers(void)
{
    any_pattern = zend_string_init_interned(ZEND_STRL("//"), true);
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    REPLACERS(WRAP)
    return true;
}

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(php_pcre_error_code, PCRE_G(error_code));
    PHP_SCOPE_WATCH(PCRE_G(error_code));
}

static const char *probe(void)
{
    return php_scope_module("pcre")->globals_size == sizeof(zend_pcre_globals)
               ? NULL
               : "zend_pcre_globals";
}

const php_scope_feature php_scope_ext_pcre_feature = {
    .probe = probe,
    .startup = wrap_replacers,
    .first_use = add_state,
    .deactivate = return_block,
};
