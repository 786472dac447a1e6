/* The sequence of mt_rand(), which each request seeds anew. It is large, so it moves when another
 * request draws from it, and not at a switch. */
#include "../request_state.h"

#include "ext/random/php_random.h"

typedef struct sequence {
    php_random_status_state_mt19937 state;
    bool is_seeded;
} sequence;

static PHP_SCOPE_PER_THREAD sequence
    *loaded; /* the request's that is in PHP's globals; NULL for the server's */
static PHP_SCOPE_PER_THREAD sequence *of_server;
#define loaded PHP_SCOPE_THREAD_COPY(loaded)
#define of_server PHP_SCOPE_THREAD_COPY(of_server)

/* NULL stands for the server's. */
static void load(sequence *wanted, bool keeps_loaded)
{
    php_random_status_state_mt19937 *state = PHP_SCOPE_RANDOM_STATE(mt19937);
    of_server = of_server ? of_server : pemalloc(sizeof(sequence), true);
    sequence *out = loaded ? loaded : of_server;
    const sequence *in = wanted ? wanted : of_server;
    if (keeps_loaded) {
        out->state = *state;
        out->is_seeded = RANDOM_G(mt19937_seeded);
    }
    *state = in->state;
    RANDOM_G(mt19937_seeded) = in->is_seeded;
    loaded = wanted;
}

static void destroy(void *state)
{
    if (state == loaded) {
        load(NULL, false);
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(sequence),
    .destroy = destroy,
    .is_not_inherited = true,
};

static void load_again(void *state)
{
    sequence *own = *(sequence **)state;
    if (own && own != loaded) {
        load(own, true);
    }
}

/* For a request that may suspend after its sequence is loaded, and before it is used. */
static const php_scope_request_state following = {
    .size = sizeof(sequence *),
    .unpark = load_again,
    .is_not_inherited = true,
};

/* Converting an argument may call __toString() or an error handler. */
static zend_always_inline bool may_call_back(zend_execute_data *execute_data)
{
    for (uint32_t position = 1; position <= ZEND_NUM_ARGS(); position++) {
        zend_uchar type = Z_TYPE_P(ZEND_CALL_ARG(execute_data, position));
        if (type != IS_LONG && type != IS_ARRAY && type != IS_REFERENCE) {
            return true;
        }
    }
    return false;
}

static zend_always_inline void load_current(bool may_suspend)
{
    sequence *wanted = php_scope_current_request ? php_scope_claim_state(&kind) : NULL;
    if (UNEXPECTED(wanted != loaded)) {
        load(wanted, true);
    }
    if (UNEXPECTED(may_suspend) && wanted) {
        *(sequence **)php_scope_claim_state(&following) = wanted;
    }
}

/* The second column is for those that deprecate a mode. */
#define USERS(X)                                                                                   \
    X(array_rand, false)                                                                           \
    X(mt_rand, false)                                                                              \
    X(mt_srand, true) X(rand, false) X(shuffle, false) X(srand, true) X(str_shuffle, false)
#define DEFINE_USER(name, warns)                                                                   \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        load_current((warns) || may_call_back(execute_data));                                      \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
    }
USERS(DEFINE_USER)

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    php_scope_add_request_state(&following);
}

static void free_server_sequence(void)
{
    pefree(of_server, true);
    of_server = NULL;
}

static const char *probe(void)
{
    return php_scope_module("random")->globals_size == sizeof(zend_random_globals)
               ? NULL
               : "zend_random_globals";
}

static bool wrap_users(void)
{
#define WRAP(name, warns) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    USERS(WRAP)
    return true;
}

const php_scope_feature php_scope_ext_random_feature = {
    .probe = probe,
    .startup = wrap_users,
    .first_use = add_state,
    .post_deactivate = free_server_sequence,
};
