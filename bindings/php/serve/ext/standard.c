/* What ext/standard's functions remember between calls, or while they call back. */
#include "../../engine/private/assertions.h"
#include "../request_state.h"
#include "../sapi/ini_effects.h"

typedef struct tokenizer {
    zend_string *string;
    char *position;
    size_t length;
} tokenizer;

typedef struct comparison {
    zend_fcall_info call;
    zend_fcall_info_cache cache;
} comparison;

typedef struct serializers {
    unsigned lock;
    __typeof__(BG(serialize)) writer;
    __typeof__(BG(unserialize)) reader;
} serializers;

typedef struct script_owner {
    zend_long user;
    zend_long group;
    zend_long inode;
    time_t modified;
} script_owner;

/* -1 has php_statpage() look at the script again. */
static void forget_script_owner(void *state, const void *origin)
{
    (void)origin;
    *(script_owner *)state = (script_owner){-1, -1, -1, -1};
}

/* Cheaper than moving it, and no request can count on an entry being there. */
static void clear_stat_cache(void *state)
{
    (void)state;
    php_scope_release_string(&BG(CurrentStatFile));
    php_scope_release_string(&BG(CurrentLStatFile));
}

static void destroy_rewriter(void *state)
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
static void find_tag_again(url_adapt_state_ex_t *rewriter)
{
    if (rewriter->lookup_data && rewriter->tag.s) {
        char *attribute = zend_hash_str_find_ptr(rewriter->tags, ZSTR_VAL(rewriter->tag.s),
                                                 ZSTR_LEN(rewriter->tag.s));
        rewriter->lookup_data = attribute ? attribute : ZSTR_VAL(ZSTR_EMPTY_ALLOC());
    }
}

static void unpark_session_rewriter(void *state)
{
    (void)state;
    find_tag_again(&BG(url_adapt_session_ex));
}

static void unpark_output_rewriter(void *state)
{
    (void)state;
    find_tag_again(&BG(url_adapt_output_ex));
}

PHP_SCOPE_DEFINE_CLEAR(clear_tokenizer, tokenizer)
PHP_SCOPE_DEFINE_CLEAR(clear_rewriter, url_adapt_state_ex_t)

static const php_scope_request_state tokenizing = {
    .size = sizeof(tokenizer),
    .copy = clear_tokenizer,
    .destroy = php_scope_destroy_string_state,
    .is_not_inherited = true,
};
static const php_scope_request_state sorting = {.size = sizeof(comparison)};
static const php_scope_request_state serializing = {.size = sizeof(serializers)};
static const php_scope_request_state stat_cache = {.park = clear_stat_cache};
static const php_scope_request_state owner = {
    .size = sizeof(script_owner),
    .copy = forget_script_owner,
    .is_not_inherited = true,
};
static const php_scope_request_state assert_callback = {
    .size = sizeof(zval),
    .copy = php_scope_copy_zval_state,
    .visit = php_scope_visit_zval_state,
    .destroy = php_scope_destroy_zval_state,
    .ends_with_request = true,
};
static const php_scope_request_state session_rewriter = {
    .size = sizeof(url_adapt_state_ex_t),
    .unpark = unpark_session_rewriter,
    .destroy = destroy_rewriter,
};
static const php_scope_request_state output_rewriter = {
    .size = sizeof(url_adapt_state_ex_t),
    .copy = clear_rewriter,
    .unpark = unpark_output_rewriter,
    .is_not_inherited = true,
    .destroy = destroy_rewriter,
};

#define SETTERS(X)                                                                                 \
    X(assert_options, assert_callback)                                                             \
    X(getlastmod, owner)                                                                           \
    X(getmygid, owner)                                                                             \
    X(getmyinode, owner)                                                                           \
    X(getmyuid, owner)                                                                             \
    X(output_add_rewrite_var, output_rewriter)                                                     \
    X(output_reset_rewrite_vars, output_rewriter)                                                  \
    X(strtok, tokenizing)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

/* OnChangeCallback() does nothing but replace what assert_options() set. */
static int change_assert_callback(const php_scope_setting_change *change)
{
    if (change->is_replay) {
        return SUCCESS;
    }
    php_scope_claim_state(&assert_callback);
    return php_scope_apply_change(change);
}

static void add_rewriter(const php_scope_request_state *kind, url_adapt_state_ex_t *rewriter)
{
    php_scope_add_request_state(kind);
    /* From `tags` on it belongs to an ini entry. */
    php_scope_move_bytes(0, rewriter, offsetof(url_adapt_state_ex_t, tags));
}

static void add_states(void)
{
    php_scope_add_request_state(&tokenizing);
    PHP_SCOPE_MOVE(tokenizer, string, BG(strtok_string));
    PHP_SCOPE_MOVE(tokenizer, position, BG(strtok_last));
    PHP_SCOPE_MOVE(tokenizer, length, BG(strtok_len));

    php_scope_add_request_state(&sorting);
    PHP_SCOPE_MOVE(comparison, call, BG(user_compare_fci));
    PHP_SCOPE_MOVE(comparison, cache, BG(user_compare_fci_cache));
    PHP_SCOPE_WATCH(BG(user_compare_fci).size);

    php_scope_add_request_state(&serializing);
    PHP_SCOPE_MOVE(serializers, lock, BG(serialize_lock));
    PHP_SCOPE_MOVE(serializers, writer, BG(serialize));
    PHP_SCOPE_MOVE(serializers, reader, BG(unserialize));
    PHP_SCOPE_WATCH(BG(serialize_lock));
    PHP_SCOPE_WATCH(BG(serialize).level);
    PHP_SCOPE_WATCH(BG(unserialize).level);

    php_scope_add_request_state(&stat_cache);
    PHP_SCOPE_WATCH(BG(CurrentStatFile));
    PHP_SCOPE_WATCH(BG(CurrentLStatFile));

    php_scope_add_request_state(&owner);
    PHP_SCOPE_MOVE(script_owner, user, BG(page_uid));
    PHP_SCOPE_MOVE(script_owner, group, BG(page_gid));
    PHP_SCOPE_MOVE(script_owner, inode, BG(page_inode));
    PHP_SCOPE_MOVE(script_owner, modified, BG(page_mtime));

    php_scope_add_request_state(&assert_callback);
    PHP_SCOPE_MOVE_ALL(zval, php_scope_assert_globals()->callback);
    php_scope_hook_setting("assert.callback", change_assert_callback);
    add_rewriter(&session_rewriter, &BG(url_adapt_session_ex));
    /* php_url_scanner_add_var_impl() fills this as it activates the rewriter. */
    PHP_SCOPE_WATCH(BG(url_adapt_session_ex).url_app.s);
    add_rewriter(&output_rewriter, &BG(url_adapt_output_ex));
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_standard_feature = {
    .probe = php_scope_probe_assertions,
    .startup = wrap_setters,
    .first_use = add_states,
};
