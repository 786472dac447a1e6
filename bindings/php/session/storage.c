/* Stand-ins for the storage modules written in C. ext/session and SessionHandler both call through
 * them, so the lock rule holds whatever class a user handler is. */
#include "internal.h"

#ifdef PHP_SCOPE_HAS_SESSION

typedef struct session_guard {
    ps_module module; /* first: ext/session's pointer to it leads back here */
    const ps_module *real;
    const char *locking_setting;
    const char *sharing_setting; /* makes all its sessions use one connection and one lock record */
} session_guard;

static const struct {
    const char *name;
    const char *locking_setting;
    const char *sharing_setting;
} locking_modules[] = {
    {"redis", "redis.session.locking_enabled", NULL},
    {"memcached", "memcached.sess_locking", "memcached.sess_persistent"},
};

/* ext/session holds at most this many modules. */
enum { MAX_MODULES = 32 };

static PHP_SCOPE_PER_THREAD session_guard guards[MAX_MODULES];
static PHP_SCOPE_PER_THREAD size_t open_counts[MAX_MODULES];
static PHP_SCOPE_PER_THREAD size_t guard_count;
#define guards PHP_SCOPE_THREAD_COPY(guards)
#define open_counts PHP_SCOPE_THREAD_COPY(open_counts)
#define guard_count PHP_SCOPE_THREAD_COPY(guard_count)

static const session_guard *current_guard(void)
{
    return (const session_guard *)(PS(mod) == php_scope_ext_session.user ? PS(default_mod)
                                                                         : PS(mod));
}

static bool is_files(const session_guard *guard)
{
    return guard->real == php_scope_ext_session.files;
}

/* NULL unless the module locks. */
static zend_string *server_lock_key(const session_guard *guard, const zend_string *id)
{
    const zend_ini_entry *locking = php_scope_ini_entry(guard->locking_setting);
    if (!locking || !locking->value || !zend_ini_parse_bool(locking->value)) {
        return NULL;
    }
    const char *name = guard->real->s_name;
    return zend_string_concat3(name, strlen(name), ":", 1, ZSTR_VAL(id), ZSTR_LEN(id));
}

static void record_storage(session_state *state, const session_guard *guard, void *data)
{
    state->storage = ecalloc(1, sizeof(*state->storage));
    state->storage->guard = guard;
    state->storage->data = data;
    open_counts[guard - guards]++;
}

static zend_result close_recorded(session_state *state)
{
    session_storage *storage = state->storage;
    const ps_module *module = storage->guard->real;
    void *data = storage->data;
    state->storage = NULL;
    PS(mod_data) = NULL;
    php_scope_session_leave_queue(storage);
    open_counts[storage->guard - guards]--;
    efree(storage);
    return module->s_close(&data);
}

void php_scope_session_close_storage(session_state *state)
{
    if (state->storage) {
        PS(mod_user_is_open) = false;
        close_recorded(state);
    }
}

static session_storage *current_storage(void)
{
    const session_state *state = php_scope_session_peek();
    return state ? state->storage : NULL;
}

static PS_OPEN_FUNC(guarded)
{
    const session_guard *guard = current_guard();
    session_state *state = php_scope_idle_session ? php_scope_session_peek() : NULL;
    if (!state) {
        return FAILURE;
    }
    /* session_reset() opens without closing. */
    php_scope_session_close_storage(state);

    const zend_ini_entry *sharing =
        open_counts[guard - guards] ? php_scope_ini_entry(guard->sharing_setting) : NULL;
    bool *is_shared = sharing ? php_scope_ini_target(sharing) : &(bool){false};
    bool was_shared = *is_shared;
    *is_shared = false;
    zend_result result = guard->real->s_open(mod_data, save_path, session_name);
    *is_shared = was_shared;
    if (result == SUCCESS) {
        record_storage(state, guard, *mod_data);
    }
    return result;
}

static PS_CLOSE_FUNC(guarded)
{
    (void)mod_data;
    return current_storage() ? close_recorded(php_scope_session_peek()) : SUCCESS;
}

/* False too while another fiber of the scope waits for the lock. */
static bool is_usable(const session_storage *storage)
{
    return storage && !storage->wait;
}

static bool lock_on_server(session_storage *storage, const zend_string *id)
{
    zend_string *key = server_lock_key(storage->guard, id);
    if (!key || (storage->turn.key && zend_string_equals(key, storage->turn.key))) {
        php_scope_release_string(&key);
        return true;
    }
    return php_scope_session_lock(storage, key, -1);
}

static PS_READ_FUNC(guarded)
{
    session_storage *storage = current_storage();
    if (!is_usable(storage) ||
        !(is_files(storage->guard) ? php_scope_session_lock_file(storage, key)
                                   : lock_on_server(storage, key))) {
        return FAILURE;
    }
    return storage->guard->real->s_read(mod_data, key, val, maxlifetime);
}

static PS_WRITE_FUNC(guarded)
{
    session_storage *storage = current_storage();
    /* `files` locks for a write too, if the handler did not read that id. */
    if (!is_usable(storage) ||
        (is_files(storage->guard) && !php_scope_session_lock_file(storage, key))) {
        return FAILURE;
    }
    return is_files(storage->guard) && php_scope_session_overwrite_file(storage, val)
               ? SUCCESS
               : storage->guard->real->s_write(mod_data, key, val, maxlifetime);
}

static PS_DESTROY_FUNC(guarded)
{
    session_storage *storage = current_storage();
    if (!is_usable(storage)) {
        return FAILURE;
    }
    zend_result result = storage->guard->real->s_destroy(mod_data, key);
    /* Each of the locking modules unlocks here. */
    if (result == SUCCESS && storage == current_storage()) {
        php_scope_session_leave_queue(storage);
    }
    return result;
}

const ps_module *php_scope_session_guard(const ps_module *module)
{
    if (!module || module == php_scope_ext_session.user || module->s_open == ps_open_guarded) {
        return module;
    }
    for (size_t i = 0; i < guard_count; i++) {
        if (guards[i].real == module) {
            return &guards[i].module;
        }
    }
    session_guard *guard = &guards[guard_count++];
    *guard = (session_guard){.module = *module, .real = module};
    guard->module.s_open = ps_open_guarded;
    guard->module.s_close = ps_close_guarded;
    guard->module.s_read = ps_read_guarded;
    guard->module.s_write = ps_write_guarded;
    guard->module.s_destroy = ps_delete_guarded;
    for (size_t i = 0; i < sizeof(locking_modules) / sizeof(locking_modules[0]); i++) {
        if (strcmp(module->s_name, locking_modules[i].name) == 0) {
            guard->locking_setting = locking_modules[i].locking_setting;
            guard->sharing_setting = locking_modules[i].sharing_setting;
        }
    }
    return &guard->module;
}

void php_scope_session_adopt_storage(session_state *root)
{
    PS(mod) = php_scope_session_guard(PS(mod));
    PS(default_mod) = php_scope_session_guard(PS(default_mod));
    if (!PS(mod_data)) {
        return;
    }
    const session_guard *guard = current_guard();
    record_storage(root, guard, PS(mod_data));
    zend_string *key = NULL;
    if (is_files(guard)) {
        key = php_scope_session_locked_file(PS(mod_data));
    } else if (PS(id)) {
        key = server_lock_key(guard, PS(id));
    }
    if (key) {
        php_scope_session_join_queue(&root->storage->turn, key);
    }
}

static const ps_module *unguarded(const ps_module *module)
{
    return module && module->s_open == ps_open_guarded ? ((const session_guard *)module)->real
                                                       : module;
}

void php_scope_session_forget_guards(void)
{
    PS(mod) = unguarded(PS(mod));
    PS(default_mod) = unguarded(PS(default_mod));
    memset(open_counts, 0, sizeof(open_counts));
    guard_count = 0;
}

#endif
