/* What the session files share. */
#ifndef PHP_SCOPE_SESSION_INTERNAL_H
#define PHP_SCOPE_SESSION_INTERNAL_H

#include "session.h"

#include "../engine/exceptions.h"
#include "../engine/ini.h"
#include "../engine/modules.h"
#include "../engine/objects.h"
#include "../scope/call.h"
#include "../scope/finalize.h"

#if __has_include("ext/session/php_session.h")
#define PHP_SCOPE_HAS_SESSION 1

#include "ext/session/php_session.h"

#pragma GCC visibility push(hidden)

/* ext/session may be absent or shared, so nothing links to its symbols. */
extern PHP_SCOPE_PER_THREAD php_ps_globals *php_scope_ps_template;
#define php_scope_ps PHP_SCOPE_THREAD_COPY(php_scope_ps_template)
#undef PS
#define PS(field) (php_scope_ps->field)

typedef struct session_exports {
    zend_result (*start)(void);
    zend_result (*flush)(int write);
    zend_result (*valid_key)(const char *key);
    const ps_module *(*find_module)(const char *name);
    const ps_module *files;
    const ps_module *user;
} session_exports;

extern session_exports php_scope_ext_session;

enum { SESSION_CALLBACK_COUNT = sizeof(php_scope_ps->mod_user_names) / sizeof(zval) };

/* A place in the queue for one session's lock. The first in the queue holds it. */
typedef struct session_turn {
    zend_string *key; /* NULL when in no queue */
    struct session_turn *next;
    struct session_turn *previous;
    uint64_t ticket; /* one more than that of the turn before */
} session_turn;

/* A call that is waiting for a lock. Another fiber of its scope may close the session meanwhile. */
typedef struct session_wait {
    int file;
    bool is_cancelled;
} session_wait;

/* A storage module written in C, between its open and its close. */
typedef struct session_storage {
    const struct session_guard *guard;
    void *data;
    session_turn turn;
    session_wait *wait;
} session_storage;

typedef struct session_handler {
    const ps_module *mod;
    const ps_module *default_mod;
    zend_string *mod_user_class_name;
    zval callbacks[SESSION_CALLBACK_COUNT];
} session_handler;

typedef struct session_state {
    /* These are in ext/session's globals while the scope is current. */
    session_handler handler;
    zval http_session_vars;
    zend_string *id;
    void *mod_data;
    const ps_serializer *serializer;
    php_session_rfc1867_progress *rfc1867_progress;
    zend_string *session_started_filename;
    uint32_t session_started_lineno;
    php_session_status session_status;
    bool mod_user_implemented;
    bool mod_user_is_open;
    bool send_cookie;
    bool define_sid;
    bool in_save_handler;
    bool set_handler;
    bool modules_activated;
    /* From `session_vars` to the end, where patch releases add fields. */
    zend_string *session_vars;
    char tail[sizeof(php_ps_globals) - offsetof(php_ps_globals, session_vars) - sizeof(void *)];
    zval sid;

    /* These stay here. */
    scope_t *scope;
    zend_string *setting; /* what session.save_handler reads as */
    bool has_own_handler;
    uint64_t handler_version; /* of the root's handler, when it was copied */
    session_storage *storage;
    zend_object *undestructible; /* the handler, while its destructor is held back */
    zend_string *last_id;        /* that the URL rewriter was given */
    zend_string *written;        /* the data, if it was written ahead of shutdown's destructors */
} session_state;

/* ---- state.c ---- */

extern scope_key_t php_scope_session_key;

/* What scopes see until they claim a state: no session, and the root's handler. NULL while
 * sessions are left to ext/session, before the first scope and at the end of the request. */
extern PHP_SCOPE_PER_THREAD session_state *php_scope_idle_session_template;
#define php_scope_idle_session PHP_SCOPE_THREAD_COPY(php_scope_idle_session_template)

/* The current scope's own state, or NULL. */
session_state *php_scope_session_peek(void);
/* A new one, with no handler. NULL means that an Error was thrown. */
session_state *php_scope_session_claim_blank(void);
/* Whether there may still be a session to write. A slot's `pending`. */
bool php_scope_session_has_work(const void *state, bool in_globals, void *context);
bool php_scope_session_is_pending(scope_t *scope);
/* Gives up the current scope's state if the idle one would do. */
void php_scope_session_drop_if_idle(void);

/* What session.serialize_handler names. An open session keeps the one that read it. */
extern PHP_SCOPE_PER_THREAD const ps_serializer *php_scope_configured_serializer_template;
extern PHP_SCOPE_PER_THREAD zend_ini_entry *php_scope_save_handler_entry_template;
#define php_scope_configured_serializer                                                            \
    PHP_SCOPE_THREAD_COPY(php_scope_configured_serializer_template)
#define php_scope_save_handler_entry PHP_SCOPE_THREAD_COPY(php_scope_save_handler_entry_template)
/* Makes `value` what session.save_handler reads as. */
void php_scope_session_show_setting(zend_string *value);

/* ---- closing.c ---- */

/* Call after anything that may have opened or closed the current scope's session. */
void php_scope_session_settle(session_state *state);
/* Writes the sessions whose handlers shutdown's destructors could break. */
void php_scope_session_close_before_destructors(void);

/* ---- functions.c ---- */

void php_scope_session_wrap_functions(void);
void php_scope_session_forget_shutdown_requests(void);

/* ---- handler.c ---- */

/* The current scope's own state, made if there is none. NULL means that an Error was thrown. */
session_state *php_scope_session_claim(void);
/* Takes the handler in the globals for the root's. */
void php_scope_session_adopt_handler(session_state *root);
/* Brings the root's handler into the globals, unless the scope has its own or is using one. */
void php_scope_session_inherit_handler(session_state *state);
/* The current scope has just set the handler in the globals. */
void php_scope_session_handler_changed(session_state *state);
void php_scope_session_release_handler(session_handler *handler);
/* Gives ext/session the root's handler back, with the idle state in the globals. */
void php_scope_session_return_handler(void);

/* ---- settings.c ---- */

void php_scope_session_wrap_settings(void);
/* Returns the value of session.save_handler, borrowed. */
zend_string *php_scope_session_find_settings(void);
void php_scope_session_restore_settings(void);

/* ---- storage.c ---- */

/* A stand-in for `module` that keeps track of what it opens and locks. */
const ps_module *php_scope_session_guard(const ps_module *module);
/* Guards the modules in the globals, and records what they have open already. */
void php_scope_session_adopt_storage(session_state *root);
/* Closes what a user handler left open. */
void php_scope_session_close_storage(session_state *state);
void php_scope_session_forget_guards(void);

/* ---- lock.c ---- */

/* Counts the session locks refused in this thread. */
extern PHP_SCOPE_PER_THREAD unsigned php_scope_session_refusals_template;
#define php_scope_session_refusals PHP_SCOPE_THREAD_COPY(php_scope_session_refusals_template)

/* Takes over `key`. */
void php_scope_session_join_queue(session_turn *turn, zend_string *key);
void php_scope_session_leave_queue(session_storage *storage);
/* Returns true with the lock held. `file`, unless it is -1, is locked against other processes too.
 * After false, `file` is closed and `storage` may be gone. Takes over `key`. */
bool php_scope_session_lock(session_storage *storage, zend_string *key, int file);
void php_scope_session_free_queues(void);

/* ---- files.c: the `files` module ---- */

/* Opens and locks the file of `id` for the module, which would block. */
bool php_scope_session_lock_file(session_storage *storage, zend_string *id);
/* For the file that is locked. If it fails, the module tries for itself and says what is wrong. */
bool php_scope_session_overwrite_file(const session_storage *storage, const zend_string *bytes);
/* Names the file that the module has locked. NULL if there is none. */
zend_string *php_scope_session_locked_file(const void *data);

/* ---- output.c: where the id shows in a page ---- */

extern PHP_SCOPE_PER_THREAD zval *php_scope_sid_template;
#define php_scope_sid PHP_SCOPE_THREAD_COPY(php_scope_sid_template)

void php_scope_session_find_sid(void);
void php_scope_session_watch_output(session_state *state);
void php_scope_session_forget_sid(void);

/* ---- upload.c ---- */

void php_scope_session_wrap_uploads(void);
void php_scope_session_unwrap_uploads(void);
void php_scope_session_free_progress(php_session_rfc1867_progress *progress);

/* ---- variable.c ---- */

bool php_scope_session_register_variable(void);
void php_scope_session_link_variable(void);
void php_scope_session_return_variable(void);
/* The $_SESSION of a scope that is not current. */
zval *php_scope_session_variable_of(scope_t *scope);

#pragma GCC visibility pop

#endif

#endif
