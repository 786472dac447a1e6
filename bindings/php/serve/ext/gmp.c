/* The sequence of gmp_random_bits() and gmp_random_range(). */
#include "../../engine/private/gmp.h"
#include "../request_state.h"

static void start_unseeded(void *state, const void *origin)
{
    (void)origin;
    ((engine_gmp_globals *)state)->is_seeded = false;
}

static void destroy(void *state)
{
    const zend_module_entry *module = php_scope_module("gmp");
    engine_gmp_globals *live = php_scope_module_globals(module);
    engine_gmp_globals current = *live;
    *live = *(engine_gmp_globals *)state;
    module->request_shutdown_func(module->type, module->module_number);
    *live = current;
}

static const php_scope_request_state kind = {
    .size = sizeof(engine_gmp_globals),
    .copy = start_unseeded,
    .destroy = destroy,
    .is_not_inherited = true,
};

#define SETTERS(X) X(gmp_random_bits, kind) X(gmp_random_range, kind) X(gmp_random_seed, kind)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static void add_state(void)
{
    engine_gmp_globals *globals = php_scope_module_globals(php_scope_module("gmp"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(engine_gmp_globals, *globals);
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_gmp_feature = {
    .module = "gmp",
    .probe = php_scope_probe_gmp,
    .startup = wrap_setters,
    .first_use = add_state,
};
