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

static zend_always_inline void load_current(void)
{
    sequence *wanted = php_scope_current_request ? php_scope_claim_state(&kind) : NULL;
    if (UNEXPECTED(wanted != loaded)) {
        load(wanted, true);
    }
}

#define USERS(X) X(array_rand) X(mt_rand) X(mt_srand) X(rand) X(shuffle) X(srand) X(str_shuffle)
#define DEFINE_USER(name)                                                                          \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        load_current();                                                                            \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
    }
USERS(DEFINE_USER)

static void add_state(void)
{
    php_scope_add_request_state(&kind);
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
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    USERS(WRAP)
    return true;
}

const php_scope_feature php_scope_ext_random_feature = {
    .probe = probe,
    .startup = wrap_users,
    .first_use = add_state,
    .post_deactivate = free_server_sequence,
};
