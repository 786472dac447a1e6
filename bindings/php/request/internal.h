/* What the files of Scope\serve() share. */
#ifndef PHP_SCOPE_REQUEST_INTERNAL_H
#define PHP_SCOPE_REQUEST_INTERNAL_H

#include "../binding.h"

#include "SAPI.h"
#include "ext/standard/basic_functions.h"
#include "zend_exceptions.h"
#include "zend_smart_str.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_request php_scope_request;

/* The ini entries whose values move at every switch. All but the first are those that the CLI
 * overrides. */
enum {
    PHP_SCOPE_ERROR_REPORTING,
    PHP_SCOPE_HTML_ERRORS,
    PHP_SCOPE_OUTPUT_BUFFERING,
    PHP_SCOPE_IMPLICIT_FLUSH,
    PHP_SCOPE_REGISTER_ARGC_ARGV,
    PHP_SCOPE_PINNED_COUNT
};

typedef struct php_scope_ini_change {
    zend_ini_entry *entry;
    zend_string *value;
} php_scope_ini_change;

typedef struct php_scope_ini {
    zend_string *pinned[PHP_SCOPE_PINNED_COUNT];
    HashTable *modified; /* its EG(modified_ini_directives) */
    php_scope_ini_change *changes;
    uint32_t change_count;
    uint32_t capacity;
} php_scope_ini;

/* What PHP keeps in globals while it parses a body. */
typedef struct php_scope_parser_globals {
    HashTable protected_variables;
#if PHP_VERSION_ID >= 80400
    sapi_request_parse_body_context options;
#endif
} php_scope_parser_globals;

/* A request's share of PHP's globals, or the server's, while it is not the current one. Fields that
 * are neighbours there are neighbours here. */
typedef struct php_scope_globals {
    zend_output_globals output;
    sapi_request_info request_info;
    sapi_headers_struct sapi_headers;
    int64_t read_post_bytes;
    unsigned char post_read;
    unsigned char headers_sent;
    HashTable *rfc1867_uploaded_files;
    double global_request_time;
    zval callback_func;
    php_stream_context *default_context;

    int user_error_handler_error_reporting;
    zval user_error_handler;
    zval user_exception_handler;
    zend_stack user_error_handlers_error_reporting;
    zend_stack user_error_handlers;
    zend_stack user_exception_handlers;
    zend_error_handling_t error_handling;
    zend_class_entry *exception_class;
    int exit_status;
    zval last_fatal_error_backtrace;

    int last_error_type;
    int last_error_lineno;
    zend_string *last_error_message;
    zend_string *last_error_file;
    short connection_status;
    bool during_request_startup;
    bool html_errors;
    bool has_incident; /* whether any of those that move_incidents() moves is set */
    HashTable *user_shutdown_function_names;

    php_scope_ini ini;
} php_scope_globals;

/* See hidden/hidden.h. The sets have a bit for each piece. */
typedef struct php_scope_hidden {
    uint64_t owned;  /* those that it has set */
    uint64_t parked; /* those to put back when it is next current */
    char *bytes;
} php_scope_hidden;

/* Output that the Exchange has yet to get: first what is in the file, then what is in memory. */
typedef struct php_scope_backlog {
    smart_str memory;
    zend_off_t file_start;
    zend_off_t file_end; /* 0 if there is no file */
    int file;
} php_scope_backlog;

typedef enum php_scope_phase {
    PHP_SCOPE_HANDLING,
    PHP_SCOPE_EXITED, /* elsewhere than in the handler, which has yet to be unwound */
    PHP_SCOPE_SHUTTING_DOWN,
    PHP_SCOPE_FLUSHING,
    PHP_SCOPE_ENDED
} php_scope_phase;

struct php_scope_request {
    php_scope_globals parked;
    php_scope_request *self; /* NULL in the instance that stands for the server */
    php_scope_hidden hidden;
    zend_ulong number;
    php_scope_phase phase;
    int boot_error_types;
    zval boot_error_handler;
    zval boot_exception_handler;
    zend_array *variables;

    /* Borrowed from the call of serve(), and NULL once it is over. */
    scope_t *scope;
    scope_t *caller;
    zend_object *exchange;
    zend_fiber_context *context;
    zend_execute_data *frame;

    zend_array *exits;                /* thrown in its scope, by handle: several can be under way */
    zend_object *failure;             /* for serve() to throw; the Exchange is not called again */
    zend_output_globals other_output; /* the layer that is not in use: muted, or the real one */

    zend_long unread; /* how much more of the body there can be */
    zend_resource *body;
    php_scope_parser_globals parser;

    zval header_callback;
    HashTable *old_buffers; /* see header_callback.c */
    zend_array *headers;    /* from when PHP sends them until the Exchange gets them */
    php_scope_backlog backlog;
    zend_object *courier;
    int status;
    uint32_t write_count;

    bool is_muted;
    bool is_reading;
    bool is_parsing;
    bool is_writing;
    bool wants_flush;
    bool client_is_gone;
    bool writer_is_stuck;
    bool is_in_fatal_error;
};

/* ---- globals.c ---- */

extern scope_key_t php_scope_request_key;
/* The request that the current scope is part of, even if it has ended; otherwise NULL. */
extern TSRM_TLS php_scope_request *php_scope_current_request;

/* The request that `scope` is part of, or NULL. */
php_scope_request *php_scope_request_of(scope_t *scope);
/* What stands for the server. Its globals are parked there only inside a request. */
php_scope_request *php_scope_server(void);
void php_scope_exchange_parser_globals(php_scope_request *request);

/* ---- serve.c ---- */

/* Calls `body` in a request that has no input and no client. */
void php_scope_serve_nobody(void (*body)(void *argument), void *argument);

/* ---- lifetime.c ---- */

void php_scope_visit_request(void *state, scope_visitor_t *visitor, void *context);
void php_scope_destroy_request(void *state, void *context);

/* ---- ending.c ---- */

/* Everything after the handler. Takes the pending exception, and leaves none. */
void php_scope_end_request(php_scope_request *request);

/* ---- variables.c ---- */

/* A copy of `server` without references, or NULL after throwing a ValueError. */
zend_array *php_scope_check_variables(zend_array *server);

#define PHP_SCOPE_KNOWN_VARIABLES(X)                                                               \
    X(CONTENT_LENGTH)                                                                              \
    X(CONTENT_TYPE)                                                                                \
    X(HTTP_AUTHORIZATION)                                                                          \
    X(HTTP_COOKIE)                                                                                 \
    X(PATH_INFO)                                                                                   \
    X(PHP_SELF)                                                                                    \
    X(QUERY_STRING)                                                                                \
    X(REQUEST_METHOD)                                                                              \
    X(REQUEST_TIME)                                                                                \
    X(REQUEST_TIME_FLOAT)                                                                          \
    X(SCRIPT_FILENAME)                                                                             \
    X(SCRIPT_NAME)
#define PHP_SCOPE_DECLARE_NAME(name) zend_string *name;

/* Interned, so that looking them up takes no hashing. */
extern struct php_scope_variable_names {
    PHP_SCOPE_KNOWN_VARIABLES(PHP_SCOPE_DECLARE_NAME)
} php_scope_variable_names;

#define PHP_SCOPE_VARIABLE(request, name)                                                          \
    zend_hash_find_known_hash((request)->variables, php_scope_variable_names.name)

/* NULL unless `value` is a string. */
static zend_always_inline char *php_scope_text_of(const zval *value)
{
    return value && Z_TYPE_P(value) == IS_STRING ? Z_STRVAL_P(value) : NULL;
}

/* ---- input.c ---- */

void php_scope_read_request(php_scope_request *request);
void php_scope_build_superglobals(php_scope_request *request);
/* Fills `buffer` unless the body ends first. */
size_t php_scope_read_body(php_scope_request *request, char *buffer, size_t length);
/* Set on a body's stream for as long as its request exists and holds it. */
#define PHP_SCOPE_BODY_HAS_REQUEST PHP_STREAM_FLAG_NO_FCLOSE
/* Takes over the stream in which PHP keeps the body, if it has made one. */
void php_scope_adopt_body(php_scope_request *request);
void php_scope_drop_body(php_scope_request *request);
void php_scope_release_input(php_scope_request *request);

/* ---- exchange.c ---- */

/* These return false, or NULL, if the Exchange threw or must no longer be called. */
zend_string *php_scope_exchange_read(php_scope_request *request, size_t length);
bool php_scope_exchange_sleep(php_scope_request *request, double seconds);
/* start() unless `headers` is NULL, and then write() unless `bytes` is. */
void php_scope_exchange_send(php_scope_request *request, zend_array *headers, zend_string *bytes);
/* One sleep of a wait for another fiber. Also false once `waited`, at first 0, is too long. */
bool php_scope_wait_a_little(php_scope_request *request, double *waited);
/* Makes `exception`, or else a new Error, what serve() will throw. */
void php_scope_fail(php_scope_request *request, zend_object *exception);
void php_scope_fail_with_error(php_scope_request *request, const char *message);
/* Whether the running code could call a method that suspends. */
bool php_scope_can_suspend(void);

/* ---- response.c ---- */

void php_scope_start_output(void);
/* Makes PHP see that nobody is listening. */
void php_scope_lose_client(php_scope_request *request);

/* ---- delivery.c ---- */

/* ob_flush() takes its buffer off the stack while it writes. No other fiber may see that. */
bool php_scope_is_flushing_buffer(void);
void php_scope_send(php_scope_request *request, const char *bytes, size_t length);
void php_scope_flush(php_scope_request *request);
void php_scope_deliver_if_due(php_scope_request *request);
void php_scope_deliver_rest(php_scope_request *request);

/* ---- backlog.c ---- */

static zend_always_inline size_t php_scope_backlog_size(const php_scope_backlog *backlog)
{
    return (backlog->memory.s ? ZSTR_LEN(backlog->memory.s) : 0) +
           (size_t)(backlog->file_end - backlog->file_start);
}

void php_scope_backlog_add(php_scope_backlog *backlog, const char *bytes, size_t length);
/* The oldest piece of a backlog that is not empty. NULL if its file cannot be read. */
zend_string *php_scope_backlog_take(php_scope_backlog *backlog);
/* Leaves `earlier` empty. */
void php_scope_backlog_prepend(php_scope_backlog *backlog, php_scope_backlog *earlier);
void php_scope_backlog_clear(php_scope_backlog *backlog);

/* ---- exit.c ---- */

/* Removes the pending exception, and hands over its reference. */
zend_object *php_scope_take_exception(void);
/* Says whose an exit is, unless that is known. `request` is NULL for the process. */
void php_scope_attribute_exit(zend_object *exception, php_scope_request *request);
bool php_scope_is_exit_of(const zend_object *exception, const php_scope_request *request);
/* Call at a switch, when an exception is pending or `in` has exited. */
void php_scope_note_exit(php_scope_request *out, php_scope_request *in);
/* As `exit`, in the current request. */
void php_scope_throw_exit(void);
/* Switches between the request's output layer and one that discards everything. */
void php_scope_set_muted(php_scope_request *request, bool muted);

/* ---- fatal.c ---- */

/* Where a switch finds the list: in BG, except on the way out of a fatal error. */
extern TSRM_TLS HashTable **php_scope_shutdown_functions;

/* ---- handlers.c ---- */

void php_scope_note_boot_handlers(php_scope_request *request);
/* Replaces the request's error and exception handlers with those set at boot. */
void php_scope_reset_handlers(php_scope_request *request);
void php_scope_free_handler_stack(zend_stack *stack);
/* Gives the pending Throwable to the exception handler, or reports it. May leave another. */
void php_scope_handle_uncaught(void);

/* ---- ini.c ---- */

extern TSRM_TLS zend_ini_entry *php_scope_pinned_entries[PHP_SCOPE_PINNED_COUNT];

/* Call outside requests. */
void php_scope_prepare_ini(php_scope_request *request);
/* The halves of a switch, for a side that has changed settings. */
void php_scope_leave_ini(php_scope_request *out);
void php_scope_enter_ini(php_scope_request *in);
void php_scope_free_ini(php_scope_ini *own);
/* Outside requests, shows the engine again which settings the server has changed. */
void php_scope_list_server_ini(void);
/* ini_restore('error_reporting'), in a request. */
void php_scope_restore_error_level(void);
/* The error_reporting level that a new fiber would start with. */
int php_scope_standing_error_level(void);

/* ---- cli_ini.c ---- */

/* Sets each setting that the CLI overrides to what it would be otherwise; leaves the rest. */
void php_scope_find_overridden_ini(zend_string *values[PHP_SCOPE_PINNED_COUNT]);

/* ---- hidden/ ---- */

/* The halves of a switch, for a side that has any. */
void php_scope_leave_pieces(php_scope_request *out);
void php_scope_enter_pieces(php_scope_request *in);
/* As the current request starts and ends, and when its scope dies. */
void php_scope_inherit_pieces(void);
void php_scope_end_pieces(php_scope_request *request);
void php_scope_free_pieces(php_scope_request *request);

void php_scope_start_compression(void);

/* To the current request, and from it. */
void php_scope_lend_connections(void);
void php_scope_return_connections(void);
/* Makes returned connections that nothing refers to ready to lend. May run the collector. */
void php_scope_reclaim_connections(void);

static zend_always_inline void php_scope_release_object(zend_object **holder)
{
    zend_object *object = *holder;
    if (object) {
        *holder = NULL;
        OBJ_RELEASE(object);
    }
}

/* zend_ini_parse_bool() is slow to read a digit. */
static zend_always_inline bool php_scope_is_on(zend_string *setting)
{
    return setting &&
           (ZSTR_LEN(setting) == 1 ? ZSTR_VAL(setting)[0] >= '1' && ZSTR_VAL(setting)[0] <= '9'
                                   : zend_ini_parse_bool(setting));
}

/* Drops errors before any handler or log sees them, as the optimizer does. */
static zend_always_inline int php_scope_ignore_errors(void)
{
    return EG(capture_warnings_during_sccp)++;
}

static zend_always_inline void php_scope_heed_errors(int as_before)
{
    EG(capture_warnings_during_sccp) = as_before;
}

/* A frame with no callers, as PHP has before and after a script. With none at all, a throw would
 * be fatal. */
static zend_always_inline void php_scope_enter_bare_frame(zend_execute_data *frame)
{
    static const zend_internal_function nameless = {.type = ZEND_INTERNAL_FUNCTION};
    *frame = (zend_execute_data){.func = (zend_function *)&nameless};
    EG(current_execute_data) = frame;
}

#ifdef ZTS
#define PHP_SCOPE_OUTPUT (*TSRMG_BULK_STATIC(output_globals_id, zend_output_globals *))
#else
#define PHP_SCOPE_OUTPUT output_globals
#endif

#pragma GCC visibility pop

#endif
