/* The functions of ext/session that open, close or change a session. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

#include "ext/standard/basic_functions.h"

#define CLOSERS(X)                                                                                 \
    X(session_abort)                                                                               \
    X(session_commit)                                                                              \
    X(session_destroy)                                                                             \
    X(session_regenerate_id)                                                                       \
    X(session_reset)
#define FUNCTIONS(X)                                                                               \
    CLOSERS(X)                                                                                     \
    X(session_id)                                                                                  \
    X(session_module_name)                                                                         \
    X(session_register_shutdown)                                                                   \
    X(session_set_save_handler)                                                                    \
    X(session_start)                                                                               \
    X(session_write_close)

#define DECLARE_ORIGINAL(name) static zif_handler engine_##name;
FUNCTIONS(DECLARE_ORIGINAL)

/* Who asked for sessions to be written after the shutdown functions. */
static PHP_SCOPE_PER_THREAD struct {
    bool root;
    bool scope;
} shutdown_requests;
#define shutdown_requests PHP_SCOPE_THREAD_COPY(shutdown_requests)

static void call_and_settle(zif_handler function, INTERNAL_FUNCTION_PARAMETERS)
{
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    session_state *state = php_scope_idle_session ? php_scope_session_peek() : NULL;
    if (state) {
        php_scope_session_settle(state);
        php_scope_session_watch_output(state);
    }
}

#define DEFINE_CLOSER(name)                                                                        \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        call_and_settle(engine_##name, INTERNAL_FUNCTION_PARAM_PASSTHRU);                          \
    }
CLOSERS(DEFINE_CLOSER)

/* Returns false if it threw. `state` stays NULL while there are no scopes. */
static bool prepare_change(session_state **state)
{
    if (php_scope_idle_session) {
        *state = php_scope_session_claim();
        return *state != NULL;
    }
    if (php_scope_ps) {
        zend_throw_error(NULL,
                         "Cannot use a session this late in shutdown: nothing would write it");
    }
    return !php_scope_ps;
}

static ZEND_NAMED_FUNCTION(wrap_session_start)
{
    session_state *state = NULL;
    if (!prepare_change(&state)) {
        return;
    }
    unsigned refusals = php_scope_session_refusals;
    zend_string *id = state && PS(id) ? zend_string_copy(PS(id)) : NULL;
    call_and_settle(engine_session_start, INTERNAL_FUNCTION_PARAM_PASSTHRU);
    /* A failed start forgets the id, so that trying again would open a new session. */
    if (id && !PS(id) && refusals != php_scope_session_refusals) {
        PS(id) = id;
    } else {
        php_scope_release_string(&id);
    }
}

void php_scope_session_auto_start(void)
{
    session_state *state =
        php_scope_idle_session && PS(auto_start) ? php_scope_session_claim() : NULL;
    if (state) {
        php_scope_ext_session.start();
        php_scope_session_settle(state);
        php_scope_session_watch_output(state);
    }
}

static ZEND_NAMED_FUNCTION(wrap_session_id)
{
    session_state *state = NULL;
    if (!ZEND_NUM_ARGS() || prepare_change(&state)) {
        engine_session_id(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
}

static ZEND_NAMED_FUNCTION(wrap_session_module_name)
{
    session_state *state = php_scope_idle_session ? php_scope_session_peek() : NULL;
    if (state) {
        php_scope_session_inherit_handler(state);
    }
    engine_session_module_name(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

/* session_set_save_handler() adds or removes the shutdown function of this name. */
static zval *handler_shutdown_function(void)
{
    HashTable *functions = BG(user_shutdown_function_names);
    return functions ? zend_hash_str_find(functions, ZEND_STRL("session_shutdown")) : NULL;
}

static void keep_handler_shutdown_function(void)
{
    zval *function = handler_shutdown_function();
    if (function) {
        zend_string *name = zend_string_init(ZEND_STRL("scope_session_shutdown"), false);
        zend_hash_set_bucket_key(BG(user_shutdown_function_names), (Bucket *)function, name);
        zend_string_release(name);
    }
}

static void note_shutdown_request(void)
{
    *(php_scope_current() == php_scope_root() ? &shutdown_requests.root
                                              : &shutdown_requests.scope) = true;
}

static ZEND_NAMED_FUNCTION(wrap_session_set_save_handler)
{
    session_state *state = NULL;
    if (!prepare_change(&state)) {
        return;
    }
    if (php_scope_current() != php_scope_root()) {
        keep_handler_shutdown_function();
    }
    engine_session_set_save_handler(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_TYPE_P(return_value) != IS_TRUE) {
        return;
    }
    if (handler_shutdown_function()) {
        note_shutdown_request();
    }
    if (state) {
        php_scope_session_handler_changed(state);
        php_scope_session_drop_if_idle();
    }
}

static bool is_shutdown_function(const zend_execute_data *call)
{
    return (EG(flags) & EG_FLAGS_IN_SHUTDOWN) && !call->prev_execute_data &&
           php_scope_current() == php_scope_root();
}

static ZEND_NAMED_FUNCTION(wrap_session_write_close)
{
    if (php_scope_idle_session && is_shutdown_function(execute_data)) {
        php_scope_session_close_before_destructors();
        if (EG(exception) || (shutdown_requests.scope && !shutdown_requests.root)) {
            RETURN_FALSE;
        }
    }
    call_and_settle(engine_session_write_close, INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static bool last_shutdown_function_closes(void)
{
    HashTable *functions = BG(user_shutdown_function_names);
    const php_shutdown_function_entry *last =
        functions ? zend_hash_index_find_ptr(functions, zend_hash_next_free_element(functions) - 1)
                  : NULL;
    const zend_function *function = last ? last->fci_cache.function_handler : NULL;
    return function && function->type == ZEND_INTERNAL_FUNCTION &&
           zend_string_equals_literal(function->common.function_name, "session_write_close");
}

static ZEND_NAMED_FUNCTION(wrap_session_register_shutdown)
{
    if (!is_shutdown_function(execute_data)) {
        note_shutdown_request();
    }
    /* One entry serves any number of scopes. */
    if (ZEND_NUM_ARGS() || php_scope_current() == php_scope_root() ||
        !last_shutdown_function_closes()) {
        engine_session_register_shutdown(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
}

void php_scope_session_wrap_functions(void)
{
#define INSTALL(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    FUNCTIONS(INSTALL)
}

void php_scope_session_forget_shutdown_requests(void)
{
    shutdown_requests.root = shutdown_requests.scope = false;
}

#endif
