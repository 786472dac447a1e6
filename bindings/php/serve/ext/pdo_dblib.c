/* The last error outside a connection, which a later connection's errors may quote. */
#include "../../engine/private/dblib.h"
#include "../request_state.h"

/* All but the pointer to the state, which must stay. */
typedef struct last_error {
    int codes[3];
    char *texts[2];
    char *last_message;
    char state[6];
} last_error;

static void destroy(void *state)
{
    const last_error *error = state;
    char *const texts[] = {error->texts[0], error->texts[1], error->last_message};
    for (size_t i = 0; i < sizeof(texts) / sizeof(texts[0]); i++) {
        if (texts[i]) {
            efree(texts[i]);
        }
    }
}

static const php_scope_request_state kind = {.size = sizeof(last_error), .destroy = destroy};

static void add_state(void)
{
    engine_dblib_globals *globals = php_scope_module_globals(php_scope_module("pdo_dblib"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(last_error, codes, globals->error.severity);
    PHP_SCOPE_MOVE(last_error, texts, globals->error.system_text);
    PHP_SCOPE_MOVE(last_error, last_message, globals->error.last_message);
    PHP_SCOPE_MOVE(last_error, state, globals->state);
    PHP_SCOPE_WATCH(globals->error.text);
    PHP_SCOPE_WATCH(globals->error.last_message);
}

const php_scope_feature php_scope_ext_pdo_dblib_feature = {
    .module = "pdo_dblib",
    .probe = php_scope_probe_dblib,
    .first_use = add_state,
};
