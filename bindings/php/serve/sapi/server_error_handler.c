/* zend_error_zstr_at() unsets the error handler while it runs. A request that starts while the
 * server is in its own, or suspended there, must get it all the same. */
#include "../aside.h"
#include "sapi.h"

static zif_handler engine_set;
static zif_handler engine_restore;

/* What the server has chosen, and how many handlers it had stacked beneath that. */
static PHP_SCOPE_PER_THREAD zval chosen;
static PHP_SCOPE_PER_THREAD int chosen_depth;
static PHP_SCOPE_PER_THREAD bool is_over; /* save handlers still run after RSHUTDOWN */
#define chosen PHP_SCOPE_THREAD_COPY(chosen)
#define chosen_depth PHP_SCOPE_THREAD_COPY(chosen_depth)
#define is_over PHP_SCOPE_THREAD_COPY(is_over)

const zval *php_scope_server_error_handler(void)
{
    return Z_ISUNDEF(EG(user_error_handler)) && EG(user_error_handlers).top == chosen_depth
               ? &chosen
               : &EG(user_error_handler);
}

static void note_choice(void)
{
    if (!php_scope_current_request && !is_over) {
        chosen_depth = EG(user_error_handlers).top;
        php_scope_replace_value(&chosen, &EG(user_error_handler));
    }
}

/* A handler often sets another for a moment. If it is for good, `chosen` outlives PHP's copy, which
 * a script that does not serve must not notice. */
static ZEND_NAMED_FUNCTION(wrap_set)
{
    bool is_in_handler = Z_ISUNDEF(EG(user_error_handler)) && !Z_ISUNDEF(chosen);
    engine_set(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (!is_in_handler || !php_scope_is_serving) {
        note_choice();
    }
}

static ZEND_NAMED_FUNCTION(wrap_restore)
{
    engine_restore(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (EG(user_error_handlers).top != chosen_depth) {
        note_choice();
    }
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "set_error_handler", wrap_set, &engine_set);
    php_scope_wrap(NULL, "restore_error_handler", wrap_restore, &engine_restore);
    return true;
}

static void begin_script(void)
{
    is_over = false;
}

static void catch_up(void)
{
    if (Z_ISUNDEF(chosen)) {
        note_choice();
    }
}

static void end_script(void)
{
    is_over = true;
    php_scope_replace_value(&chosen, &(zval){0});
}

const php_scope_feature php_scope_server_error_handler_feature = {
    .startup = wrap_functions,
    .activate = begin_script,
    .first_use = catch_up,
    .deactivate = end_script,
};
