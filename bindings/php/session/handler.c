/* Save handlers: the root's serves every scope that sets none. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

static PHP_SCOPE_PER_THREAD struct {
    const ps_module *module;
    uint64_t version;
    /* The idle state's module: `module`, but opening it claims a state first. That catches
     * extensions which start sessions from C, such as ext/soap. */
    ps_module trap;
} root_handler;
#define root_handler PHP_SCOPE_THREAD_COPY(root_handler)

static session_handler live_handler(void)
{
    session_handler handler = {
        .mod = PS(mod),
        .default_mod = PS(default_mod),
        .mod_user_class_name = PS(mod_user_class_name),
    };
    memcpy(handler.callbacks, &PS(mod_user_names), sizeof(handler.callbacks));
    return handler;
}

static void retain_handler(session_handler *handler)
{
    if (handler->mod_user_class_name) {
        zend_string_addref(handler->mod_user_class_name);
    }
    for (int i = 0; i < SESSION_CALLBACK_COUNT; i++) {
        Z_TRY_ADDREF(handler->callbacks[i]);
    }
}

void php_scope_session_release_handler(session_handler *handler)
{
    php_scope_release_string(&handler->mod_user_class_name);
    for (int i = 0; i < SESSION_CALLBACK_COUNT; i++) {
        zval_ptr_dtor(&handler->callbacks[i]);
    }
}

static void copy_setting(session_state *to, const session_state *from)
{
    php_scope_release_string(&to->setting);
    to->setting = zend_string_copy(from->setting);
}

static void copy_handler(session_state *state, session_state *from, const ps_module *module)
{
    session_handler old = live_handler();
    session_handler *inherited = &from->handler;
    retain_handler(inherited);
    PS(mod) = module;
    PS(default_mod) = inherited->default_mod;
    PS(mod_user_class_name) = inherited->mod_user_class_name;
    memcpy(&PS(mod_user_names), inherited->callbacks, sizeof(inherited->callbacks));
    copy_setting(state, from);
    php_scope_session_show_setting(state->setting);
    php_scope_session_release_handler(&old);
}

void php_scope_session_inherit_handler(session_state *state)
{
    if (!state->has_own_handler && state->handler_version != root_handler.version &&
        PS(session_status) != php_session_active && !state->written) {
        state->handler_version = root_handler.version;
        copy_handler(state, php_scope_idle_session, root_handler.module);
    }
}

session_state *php_scope_session_claim(void)
{
    session_state *state = php_scope_session_peek();
    if (!state && (state = php_scope_session_claim_blank())) {
        PS(session_status) = php_scope_idle_session->session_status;
    }
    if (state) {
        php_scope_session_inherit_handler(state);
    }
    return state;
}

void php_scope_session_take_handler_of(scope_t *from)
{
    session_state *theirs = php_scope_idle_session ? scope_peek(from, php_scope_session_key) : NULL;
    session_state *state = theirs && theirs->has_own_handler ? php_scope_session_claim() : NULL;
    if (state) {
        state->has_own_handler = true;
        copy_handler(state, theirs, theirs->handler.mod);
    }
}

zval *php_scope_session_data_of(scope_t *scope)
{
    session_state *state = php_scope_idle_session ? scope_peek(scope, php_scope_session_key) : NULL;
    if (!state) {
        return NULL;
    }
    return scope == php_scope_current() ? &PS(http_session_vars) : &state->http_session_vars;
}

bool php_scope_session_is_in_root_handler(void)
{
    const session_state *state = php_scope_idle_session ? php_scope_session_peek() : NULL;
    return state && !state->has_own_handler && PS(in_save_handler);
}

static PS_OPEN_FUNC(trap)
{
    /* ext/session has begun to start a session in the idle state: move that over. */
    zend_string *id = PS(id);
    bool send_cookie = PS(send_cookie);
    bool define_sid = PS(define_sid);
    PS(id) = NULL;
    PS(session_status) = php_session_none;
    if (!php_scope_idle_session || !php_scope_session_claim()) {
        php_scope_release_string(&id);
        return FAILURE;
    }
    PS(id) = id;
    PS(send_cookie) = send_cookie;
    PS(define_sid) = define_sid;
    PS(session_status) = php_session_active;
    return PS(mod)->s_open(mod_data, save_path, session_name);
}

void php_scope_session_adopt_handler(session_state *root)
{
    session_state *idle = php_scope_idle_session;
    session_handler old = idle->handler;
    idle->handler = live_handler();
    retain_handler(&idle->handler);
    root_handler.module = PS(mod);
    if (PS(mod)) {
        root_handler.trap = *PS(mod);
        root_handler.trap.s_open = ps_open_trap;
        idle->handler.mod = &root_handler.trap;
    }
    copy_setting(idle, root);
    root->handler_version = ++root_handler.version;
    php_scope_session_release_handler(&old);
}

void php_scope_session_handler_changed(session_state *state)
{
    PS(mod) = php_scope_session_guard(PS(mod));
    if (state->scope == php_scope_root()) {
        php_scope_session_adopt_handler(state);
    } else {
        state->has_own_handler = true;
    }
}

void php_scope_session_return_handler(void)
{
    PS(mod) = root_handler.module;
}

#else

void php_scope_session_take_handler_of(scope_t *from)
{
    (void)from;
}

zval *php_scope_session_data_of(scope_t *scope)
{
    (void)scope;
    return NULL;
}

bool php_scope_session_is_in_root_handler(void)
{
    return false;
}

#endif
