/* What ext/standard's functions remember between calls, or while they call back. */
#include "hidden.h"

#define SETTERS(X)                                                                                 \
    X(assert_options, PHP_SCOPE_PIECE(ASSERT_CALLBACK))                                            \
    X(getlastmod, PHP_SCOPE_PIECE(SCRIPT_OWNER))                                                   \
    X(getmygid, PHP_SCOPE_PIECE(SCRIPT_OWNER))                                                     \
    X(getmyinode, PHP_SCOPE_PIECE(SCRIPT_OWNER))                                                   \
    X(getmyuid, PHP_SCOPE_PIECE(SCRIPT_OWNER))
SETTERS(PHP_SCOPE_DEFINE_SETTER)

/* The start of zend_assert_globals. */
typedef struct assert_globals {
    zval callback;
    char *configured_callback;
    bool active;
} assert_globals;

/* -1 has PHP look at the script again. */
static void forget_script_owner(void *state)
{
    (void)state;
    BG(page_uid) = BG(page_gid) = BG(page_inode) = BG(page_mtime) = -1;
}

/* Cheaper than moving it, and no request can count on an entry being there. */
static void clear_stat_cache(void *parked)
{
    (void)parked;
    php_scope_release_string(&BG(CurrentStatFile));
    php_scope_release_string(&BG(CurrentLStatFile));
}

static void release_rewriter(void *state)
{
    url_adapt_state_ex_t *rewriter = state;
    smart_str *texts[] = {&rewriter->tag,     &rewriter->arg,     &rewriter->val,
                          &rewriter->buf,     &rewriter->result,  &rewriter->form_app,
                          &rewriter->url_app, &rewriter->attr_val};
    for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++) {
        smart_str_free(texts[i]);
    }
}

/* Inside a tag it points into `tags`, which is rebuilt whenever its setting is undone or redone. */
static void find_tag_again(void *state)
{
    url_adapt_state_ex_t *rewriter = state;
    if (rewriter->lookup_data && rewriter->tag.s) {
        char *attribute = zend_hash_str_find_ptr(rewriter->tags, ZSTR_VAL(rewriter->tag.s),
                                                 ZSTR_LEN(rewriter->tag.s));
        rewriter->lookup_data = attribute ? attribute : ZSTR_VAL(ZSTR_EMPTY_ALLOC());
    }
}

static php_scope_piece rewriter_piece(url_adapt_state_ex_t *rewriter)
{
    /* From `tags` on it belongs to an ini entry. */
    return (php_scope_piece){.live = rewriter,
                             .size = offsetof(url_adapt_state_ex_t, tags),
                             .refresh = find_tag_again,
                             .release = release_rewriter};
}

static const zend_ini_entry *assert_entry(void)
{
    return php_scope_ini_entry("assert.active");
}

static void describe_pieces(void)
{
    assert_globals *assertions = php_scope_ini_globals(assert_entry());
    PHP_SCOPE_DESCRIBE(STRTOK, PHP_SCOPE_POINTER(BG(strtok_string)),
                       .release = php_scope_release_name);
    PHP_SCOPE_DESCRIBE(STRTOK_POSITION, PHP_SCOPE_FIELD(BG(strtok_last)));
    PHP_SCOPE_DESCRIBE(STRTOK_LENGTH, PHP_SCOPE_FIELD(BG(strtok_len)));
    PHP_SCOPE_DESCRIBE(SORTING, PHP_SCOPE_FIELDS(BG(user_compare_fci), BG(user_compare_fci_cache)));
    PHP_SCOPE_DESCRIBE(SERIALIZING, PHP_SCOPE_FIELDS(BG(serialize_lock), BG(unserialize)));
    PHP_SCOPE_DESCRIBE(STAT_CACHE, .exchange = clear_stat_cache);
    PHP_SCOPE_DESCRIBE(SCRIPT_OWNER, PHP_SCOPE_FIELDS(BG(page_uid), BG(page_mtime)),
                       .separate = forget_script_owner);
    PHP_SCOPE_DESCRIBE(ASSERT_CALLBACK, PHP_SCOPE_FIELD(assertions->callback),
                       .separate = php_scope_separate_value, .release = php_scope_release_value,
                       .ends_with_request = true);
    php_scope_describe_piece(PHP_SCOPE_SESSION_REWRITER, rewriter_piece(&BG(url_adapt_session_ex)));
    php_scope_describe_piece(PHP_SCOPE_OUTPUT_REWRITER, rewriter_piece(&BG(url_adapt_output_ex)));
}

static bool wrap_setters(void)
{
    if (!php_scope_ini_is_at(assert_entry(), offsetof(assert_globals, active))) {
        return php_scope_refuse("zend_assert_globals");
    }
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_hidden_standard_feature = {
    .startup = wrap_setters,
    .first_use = describe_pieces,
};
