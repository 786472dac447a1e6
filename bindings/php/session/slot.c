/* ext/session's state as a slot. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

#include "../engine/private/session_files.h"

static zend_always_inline void swap_bytes(void *restrict out, void *restrict live,
                                          const void *restrict in, size_t size)
{
    memcpy(out, live, size);
    memcpy(live, in, size);
}

#define SWAP(field) (out->field = live->field, live->field = in->field)
#define FOLLOWS(type, first, second) (offsetof(type, second) == offsetof(type, first) + 1)
/* From the start of `field` on. */
#define SWAP_BYTES(field, size)                                                                    \
    swap_bytes((char *)out + offsetof(session_state, field),                                       \
               (char *)live + offsetof(php_ps_globals, field),                                     \
               (const char *)in + offsetof(session_state, field), size)
#define SWAP_TWO_FLAGS(first, second)                                                              \
    _Static_assert(FOLLOWS(php_ps_globals, first, second) &&                                       \
                       FOLLOWS(session_state, first, second),                                      \
                   "they must be neighbours");                                                     \
    SWAP_BYTES(first, 2)

static zend_always_inline void swap_handler(session_handler *restrict out,
                                            php_ps_globals *restrict live,
                                            const session_handler *restrict in)
{
    SWAP(mod);
    SWAP(default_mod);
    SWAP(mod_user_class_name);
    /* A user handler always has the first. */
    if (Z_ISUNDEF_P((zval *)&live->mod_user_names) && Z_ISUNDEF(in->callbacks[0])) {
        if (UNEXPECTED(!Z_ISUNDEF(out->callbacks[0]))) {
            memset(out->callbacks, 0, sizeof(out->callbacks));
        }
        return;
    }
    swap_bytes(out->callbacks, &live->mod_user_names, in->callbacks, sizeof(in->callbacks));
}

static void swap_session(void *out_state, void *in_state, void *context)
{
    (void)context;
    session_state *restrict out = out_state;
    const session_state *restrict in = in_state;
    php_ps_globals *restrict live = php_scope_ps;
    if (UNEXPECTED(!php_scope_sid)) {
        php_scope_session_find_sid();
    }
    if (php_scope_sid) {
        ZVAL_COPY_VALUE(&out->sid, php_scope_sid);
        /* Not the whole zval: the constant keeps its flags there. */
        ZVAL_COPY_VALUE(php_scope_sid, &in->sid);
    }
    swap_handler(&out->handler, live, &in->handler);
    SWAP(http_session_vars);
    SWAP(id);
    SWAP(mod_data);
    SWAP(rfc1867_progress);
#if PHP_SCOPE_SESSION_KNOWS_ITS_START
    SWAP(session_started_filename);
    SWAP(session_started_lineno);
#endif
    SWAP(session_status);
    SWAP_TWO_FLAGS(mod_user_implemented, mod_user_is_open);
    SWAP_TWO_FLAGS(send_cookie, define_sid);
    SWAP_TWO_FLAGS(in_save_handler, set_handler);
    SWAP_BYTES(session_vars, sizeof(*live) - offsetof(php_ps_globals, session_vars));
    out->serializer = live->serializer;
    live->serializer =
        in->session_status == php_session_active ? in->serializer : php_scope_configured_serializer;
    /* See upload.c. */
    if (UNEXPECTED(out->rfc1867_progress || in->rfc1867_progress)) {
        out->modules_activated = PG(modules_activated);
        PG(modules_activated) = !in->rfc1867_progress || in->modules_activated;
    }
    if (UNEXPECTED(php_scope_save_handler_entry->value != in->setting)) {
        php_scope_session_show_setting(in->setting);
    }
}

static bool init_session(void *own, void *context)
{
    (void)context;
    session_state *state = own;
    state->session_status = php_session_none;
    state->define_sid = true;
    ZVAL_EMPTY_STRING(&state->sid);
    return true;
}

static void finalize_session(void *own, void *context)
{
    (void)own, (void)context;
    php_scope_session_close();
}

static void visit_session(void *own, scope_visitor_t *visitor, void *context)
{
    (void)context;
    session_state *state = own;
    /* The collector would free what rescue_session() needs. */
    if (php_scope_session_has_work(state, false, NULL) &&
        (OBJ_FLAGS(php_scope_object_of(state->scope)) & IS_OBJ_DESTRUCTOR_CALLED)) {
        return;
    }
    visitor->value(visitor, &state->http_session_vars);
    for (int i = 0; i < SESSION_CALLBACK_COUNT; i++) {
        visitor->value(visitor, &state->handler.callbacks[i]);
    }
}

/* After a fatal error the engine frees objects without destructing them. A scope that is being
 * freed cannot become current, so a new one takes the session over, and dies in its place. */
static void rescue_session(session_state *orphan)
{
    zval heir;
    object_init_ex(&heir, php_scope_ce);
    scope_t *scope = php_scope_of(Z_OBJ(heir));
    void *state = NULL;
    if (php_scope_check(scope_claim(scope, php_scope_session_key, &state))) {
        php_scope_finalize_again(scope);
        orphan->scope = scope;
        *(session_state *)state = *orphan;
        ZVAL_COPY(php_scope_session_variable_of(scope), &orphan->http_session_vars);
    }
    zval_ptr_dtor(&heir);
}

static void destroy_session(void *own, void *context)
{
    (void)context;
    session_state *state = own;
    if (UNEXPECTED(php_scope_session_has_work(state, false, NULL))) {
        rescue_session(state);
        return;
    }
    php_scope_session_free_progress(state->rfc1867_progress);
    php_scope_release_string(&state->id);
    php_scope_release_string(&state->session_vars);
    php_scope_release_string(&state->session_started_filename);
    php_scope_release_string(&state->setting);
    php_scope_release_string(&state->last_id);
    php_scope_release_string(&state->written);
    zval_ptr_dtor(&state->sid);
    zval_ptr_dtor(&state->http_session_vars);
    php_scope_session_release_handler(&state->handler);
}

static bool find_exports(session_exports *exports)
{
    const zend_module_entry *module = php_scope_module("session");
    return php_scope_find_export(module, "php_session_start", (void *)&exports->start) &&
           php_scope_find_export(module, "php_session_flush", (void *)&exports->flush) &&
           php_scope_find_export(module, "php_session_valid_key", (void *)&exports->valid_key) &&
           php_scope_find_export(module, "_php_find_ps_module", (void *)&exports->find_module) &&
           (exports->files = exports->find_module("files")) &&
           (exports->user = exports->find_module("user"));
}

static const char *probe_session(void)
{
    if (php_scope_module("session")->globals_size != sizeof(php_ps_globals) ||
        !find_exports(&php_scope_ext_session)) {
        return "php_ps_globals";
    }
    return php_scope_probe_session_files(php_scope_ext_session.files);
}

static bool register_session(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "session",
        .kind = SCOPE_SLOT_CLAIMED,
        .state_size = sizeof(session_state),
        .init = init_session,
        .swap = swap_session,
        .finalize = finalize_session,
        .finalize_order = INT_MIN + 1, /* its handler may use any other state */
        .pending = php_scope_session_has_work,
        .visit = visit_session,
        .destroy = destroy_session,
    };
    php_scope_session_wrap_functions();
    php_scope_session_wrap_settings();
    php_scope_session_wrap_uploads();
    return php_scope_session_register_variable() &&
           php_scope_add_slot(&slot, &php_scope_session_key);
}

/* The globals hold the root's session so far. They become its own, and the shared state idle. */
static void separate_root(void)
{
    php_scope_ps = php_scope_module_globals(php_scope_module("session"));
    PS(rfc1867_progress) = NULL; /* ext/session does not initialize it in a new thread */
    php_scope_session_link_variable();
    zend_string *setting = php_scope_session_find_settings();
    void *shared = NULL;
    scope_get(php_scope_root(), php_scope_session_key, &shared);
    session_state *idle = shared;
    init_session(idle, NULL);

    session_state *root = php_scope_session_claim_blank();
    session_state blank = {0};
    init_session(&blank, NULL);
    swap_session(&blank, idle, NULL);
    *idle = blank;
    if (PS(session_status) == php_session_disabled) {
        idle->session_status = php_session_disabled;
    }
    php_scope_idle_session = idle;
    root->setting = zend_string_copy(setting);
    php_scope_session_adopt_storage(root);
    php_scope_session_adopt_handler(root);
    php_scope_session_watch_output(root);
    php_scope_session_drop_if_idle();
}

static void end_sessions(void)
{
    php_scope_session_forget_shutdown_requests();
    session_state *idle = php_scope_idle_session;
    if (!idle) {
        return;
    }
    php_scope_finalize_pending();
    php_scope_idle_session = NULL;
    scope_drop(php_scope_root(), php_scope_session_key);
    php_scope_session_return_handler();
    php_scope_release_string(&idle->setting);
    php_scope_session_return_variable();
    php_scope_session_free_queues();
}

static void forget_request(void)
{
    if (php_scope_ps) {
        php_scope_session_restore_settings();
        php_scope_session_forget_sid();
        php_scope_session_forget_guards();
        php_scope_ps = NULL;
    }
}

const php_scope_feature php_scope_session_feature = {
    .settings = {"scope.superglobals", "scope.session"},
    .module = "session",
    .probe = probe_session,
    .startup = register_session,
    .first_use = separate_root,
    .deactivate = end_sessions,
    .post_deactivate = forget_request,
    .shutdown = php_scope_session_unwrap_uploads,
};

#else

void php_scope_session_close(void)
{
}

void php_scope_session_auto_start(void)
{
}

static const char *probe_session(void)
{
    return "ext/session, whose headers were missing,";
}

const php_scope_feature php_scope_session_feature = {
    .settings = {"scope.superglobals", "scope.session"},
    .module = "session",
    .probe = probe_session,
};

#endif
