/* The sequence of mt_rand(), once a request has seeded it. */
#include "../request_state.h"

#include "ext/random/php_random.h"

typedef struct sequence {
    php_random_status_state_mt19937 state;
    bool is_seeded;
} sequence;

static const php_scope_request_state kind = {.size = sizeof(sequence), .is_not_inherited = true};

#define SETTERS(X) X(mt_srand, kind) X(srand, kind)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static void add_state(void)
{
    php_random_status_state_mt19937 *state = PHP_SCOPE_RANDOM_STATE(mt19937);
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(sequence, state, *state);
    PHP_SCOPE_MOVE(sequence, is_seeded, RANDOM_G(mt19937_seeded));
}

static const char *probe(void)
{
    return php_scope_module("random")->globals_size == sizeof(zend_random_globals)
               ? NULL
               : "zend_random_globals";
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_random_feature = {
    .probe = probe,
    .startup = wrap_setters,
    .first_use = add_state,
};
