/* Writing and closing a scope's session, however the scope ends. */
#include "internal.h"

void (*php_scope_session_closing_hook)(void (*body)(void *argument), void *argument);

#ifdef PHP_SCOPE_HAS_SESSION

/* The collector destructs a cycle in no particular order, and the write needs the handler. */
static void hold_back_destructor(session_state *state)
{
    const zval *open = (const zval *)&PS(mod_user_names);
    const zval *target =
        Z_TYPE_P(open) == IS_ARRAY ? zend_hash_index_find_deref(Z_ARRVAL_P(open), 0) : NULL;
    if (target && Z_TYPE_P(target) == IS_OBJECT && Z_OBJCE_P(target)->destructor &&
        !(OBJ_FLAGS(Z_OBJ_P(target)) & IS_OBJ_DESTRUCTOR_CALLED)) {
        state->undestructible = Z_OBJ_P(target);
        GC_ADD_FLAGS(state->undestructible, IS_OBJ_DESTRUCTOR_CALLED);
    }
}

static void allow_destructor(session_state *state)
{
    /* After a fatal error no destructor may run. */
    if (state->undestructible && !CG(unclean_shutdown)) {
        GC_DEL_FLAGS(state->undestructible, IS_OBJ_DESTRUCTOR_CALLED);
    }
    state->undestructible = NULL;
}

void php_scope_session_settle(session_state *state)
{
    if (PS(session_status) != php_session_active) {
        PS(serializer) = php_scope_configured_serializer;
        allow_destructor(state);
        php_scope_session_close_storage(state);
        return;
    }
    php_scope_release_string(&state->written);
    /* A destructor may have opened it after the scope's own had run. */
    if (!CG(unclean_shutdown)) {
        php_scope_finalize_again(state->scope);
    }
    if (state->has_own_handler) {
        hold_back_destructor(state);
    }
}

static void mark_closed(session_state *state)
{
    if (PS(session_status) == php_session_active) {
        PS(session_status) = php_session_none;
    }
    PS(mod_user_implemented) = false;
    PS(in_save_handler) = false;
    php_scope_session_settle(state);
}

static zend_string *encode_data(void)
{
    const zval *variable = &PS(http_session_vars);
    if (!Z_ISREF_P(variable) || Z_TYPE_P(Z_REFVAL_P(variable)) != IS_ARRAY) {
        return NULL;
    }
    zend_string *data = PS(serializer)->encode();
    return data ? data : zend_string_init("", 0, false);
}

/* Opens the session again if destructors or `finally` blocks changed it after it was written. */
static void reopen_if_changed(session_state *state)
{
    zend_string *written = state->written;
    state->written = NULL;
    zend_string *data = encode_data();
    bool has_changed = data && !zend_string_equals(data, written);
    zend_string_release(written);
    php_scope_release_string(&data);
    if (!has_changed || !PS(id) || EG(exception)) {
        return;
    }
    PS(session_status) = php_session_active;
    php_scope_release_string(&PS(session_vars));
    const char *path = INI_STR("session.save_path");
    if (PS(mod)->s_open(&PS(mod_data), path, INI_STR("session.name")) == SUCCESS &&
        PS(mod)->s_read(&PS(mod_data), PS(id), &data, PS(gc_maxlifetime)) == SUCCESS) {
        php_scope_release_string(&data);
        return;
    }
    php_scope_ext_session.flush(false);
    zend_error(E_WARNING, "Failed to write session data that changed during shutdown");
}

static void close_current(void *own)
{
    session_state *state = own;
    zend_try
    {
        if (state->written) {
            reopen_if_changed(state);
        }
        /* A session that still waits for its lock has not been read. */
        php_scope_ext_session.flush(!state->storage || !state->storage->wait);
    }
    zend_catch
    {
        mark_closed(state);
        zend_bailout();
    }
    zend_end_try();
    mark_closed(state);
}

static void close_under_hook(void *state)
{
    if (php_scope_session_closing_hook) {
        php_scope_session_closing_hook(close_current, state);
    } else {
        close_current(state);
    }
}

void php_scope_session_close(void)
{
    if (php_scope_session_is_pending(php_scope_current())) {
        php_scope_despite_exception(close_under_hook, php_scope_session_peek());
    }
}

static void close_if_user_handled(void *argument)
{
    (void)argument;
    session_state *state = php_scope_session_peek();
    if (PS(session_status) != php_session_active || PS(mod) != php_scope_ext_session.user) {
        return;
    }
    close_current(state);
    if (!EG(exception)) {
        state->written = encode_data();
    }
}

static void close_early(scope_t *scope)
{
    if (scope != php_scope_root() && php_scope_session_is_pending(scope)) {
        php_scope_run(scope, close_if_user_handled, NULL);
    }
}

static bool any_object_has_destructor(void)
{
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        const zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object) && object->ce->destructor) {
            return true;
        }
    }
    return false;
}

void php_scope_session_close_before_destructors(void)
{
    if (any_object_has_destructor()) {
        php_scope_each(close_early);
    }
}

#endif
