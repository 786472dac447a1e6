/* The record of one request. */
#ifndef PHP_SCOPE_SERVE_REQUEST_H
#define PHP_SCOPE_SERVE_REQUEST_H

#include "../engine/exceptions.h"
#include "../engine/ini.h"
#include "../engine/list.h"
#include "../engine/modules.h"
#include "../engine/objects.h"
#include "../engine/output.h"
#include "../scope/fiber.h"

#include "SAPI.h"
#include "ext/standard/basic_functions.h"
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
    PHP_SCOPE_MAX_EXECUTION_TIME,
    PHP_SCOPE_PINNED_COUNT
};

/* Where a setting's handler stores its value, if it does nothing else; otherwise NULL. */
typedef struct php_scope_ini_field {
    void *address;
    bool is_byte; /* and otherwise a word */
} php_scope_ini_field;

typedef struct php_scope_ini_change {
    zend_ini_entry *entry;
    zend_string *value;
    php_scope_ini_field field;
    uint64_t
        parsed; /* for the field: the request's while it is parked, and otherwise the server's */
} php_scope_ini_change;

typedef struct php_scope_ini {
    zend_string *pinned[PHP_SCOPE_PINNED_COUNT];
    zend_ulong pinned_version; /* equal for requests whose values are, but for the first; 0 for the
                                  server */
    HashTable *modified;       /* its EG(modified_ini_directives) */
    php_scope_ini_change *changes;
    uint32_t change_count;
    uint32_t redone_count; /* while it is current, how many of `changes` it came in with */
    uint32_t capacity;
} php_scope_ini;

/* What PHP keeps in globals while it parses a body. */
typedef struct php_scope_parser_globals {
    HashTable protected_variables;
#if PHP_SCOPE_HAS_PARSE_BODY_OPTIONS
    sapi_request_parse_body_context options;
#endif
} php_scope_parser_globals;

enum { PHP_SCOPE_ALL_GROUPS = 3 };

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
    zval env_variable;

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
    uint8_t idle_groups; /* of the fields parked here; see switch.c */
    HashTable *user_shutdown_function_names;

    php_scope_ini ini;
} php_scope_globals;

/* See request_state.h. */
typedef struct php_scope_states {
    struct php_scope_held_state *first;
    uint32_t ended; /* how many `end` hooks were called */
    bool must_move; /* whether any is parked; while it is current, whether any is claimed */
} php_scope_states;

/* Bytes that have yet to be passed on: first what is in the file, then what is in memory. */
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

/* How far fastcgi_finish_request() has come. */
typedef enum php_scope_finish {
    PHP_SCOPE_UNFINISHED,
    PHP_SCOPE_ENDING_BUFFERS, /* from here on, a lost client does not stop the request */
    PHP_SCOPE_FINISH_IS_DUE,  /* from here on, output is dropped */
    PHP_SCOPE_FINISHED
} php_scope_finish;

/* Why a request's handler did not simply return. */
typedef enum php_scope_stop_reason {
    PHP_SCOPE_NOT_STOPPED,
    PHP_SCOPE_STOPPED_BY_EXIT,
    PHP_SCOPE_STOPPED_BY_LOST_CLIENT,
    PHP_SCOPE_STOPPED_BY_EXCEPTION,
    PHP_SCOPE_STOPPED_BY_CANCELLATION,
    PHP_SCOPE_STOPPED_BY_FATAL_ERROR, /* the time limit is one */
} php_scope_stop_reason;

/* See stop.c. */
typedef struct php_scope_stop {
    php_scope_stop_reason reason; /* the latest in the list that applies */
    bool is_due;                  /* whether a switch or a boundary may have to throw */
    bool cuts_response;           /* its status could no longer tell of it */
    enum { PHP_SCOPE_NOT_DUE, PHP_SCOPE_DUE_WHEN_RESUMED, PHP_SCOPE_DUE_AT_ONCE } cancelled;
    double deadline;    /* of a cancelled request; otherwise 0 */
    void *memory_error; /* see memory_limit.c */
} php_scope_stop;

/* In ticks of cpu_clock.c, whose signal handler counts them. */
typedef struct php_scope_cpu_time {
    volatile uint32_t used;
    volatile uint32_t limit; /* 0 for none */
    uint32_t attempts;       /* to stop it, at points where that was not safe */
    zend_long seconds;
} php_scope_cpu_time;

/* What an instance adds to the life of a request. Each is optional, and is called in its scope. */
typedef struct php_scope_request_hooks {
    void (*first_work)(php_scope_request *request);
    void (*last_work)(php_scope_request *request); /* after the response; the Exchange is there */
    /* For an instance's boot, which is a request with no client, no time limit and no headers. */
    void (*write)(const char *bytes, size_t length);
} php_scope_request_hooks;

struct php_scope_request {
    php_scope_globals parked;
    php_scope_request *self; /* NULL in the instance that stands for the server */
    php_scope_states states;
    /* Whose parked state it starts from: the server's, or until it ends an instance's boot's. */
    php_scope_request *origin;
    const php_scope_request_hooks *hooks; /* NULL without an instance */
    zend_ulong number;
    php_scope_phase phase;
    php_scope_stop stop;
    php_scope_cpu_time cpu_time;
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

    zend_long unread;        /* how much more of the body there can be */
    php_scope_backlog ahead; /* the first part of that, if it was read before the handler */
    zend_long passed_limit;  /* the post_max_size that the form being parsed has passed, or 0 */
    zend_resource *body;
    php_scope_parser_globals parser;

    zval header_callback;
    HashTable *old_buffers; /* see header_callback.c */
    zend_array *headers;    /* from when PHP sends them until the Exchange gets them */
    php_scope_backlog backlog;
    zend_object *courier;
    int status;
    uint32_t write_count;
    php_scope_link waiting_calls; /* see waits/suspension.c */
    uint64_t first_waited;        /* on the poller's clock, or 0 */
    php_scope_finish finish;

    bool is_head;
    bool is_muted;
    bool is_reading;
    bool is_parsing;
    bool is_writing;
    bool wants_flush;
    bool client_is_gone;
    bool writer_is_stuck;
    bool has_leftovers;
    bool never_suspends_unasked; /* it has touched a connection that it shares */
    bool is_in_fatal_error;

    int destructors_due; /* of the objects that it has made */
};

/* The features of Scope\serve(). It is first used when the script begins a request. */
extern php_scope_layer php_scope_serve_layer;
extern scope_key_t php_scope_request_key;
/* The request that the current scope is part of, even if it has ended; otherwise NULL. */
extern PHP_SCOPE_PER_THREAD php_scope_request *php_scope_current_request_template;
#define php_scope_current_request PHP_SCOPE_THREAD_COPY(php_scope_current_request_template)

/* The request that `scope` is part of, or NULL. */
php_scope_request *php_scope_request_of(scope_t *scope);
/* The same for a fiber or a generator. */
static inline php_scope_request *php_scope_request_of_member(const zend_object *member)
{
    scope_t *scope = scope_member_scope(php_scope_member_of(member));
    return scope ? php_scope_request_of(scope) : NULL;
}
/* What stands for the server. Its globals are parked there only inside a request. */
php_scope_request *php_scope_server(void);

/* Where a switch finds the shutdown functions: in BG, except on the way out of a fatal error. */
extern PHP_SCOPE_PER_THREAD HashTable **php_scope_shutdown_functions_template;
#define php_scope_shutdown_functions PHP_SCOPE_THREAD_COPY(php_scope_shutdown_functions_template)

static zend_always_inline bool php_scope_is_boot(const php_scope_request *request)
{
    return request->hooks && request->hooks->write;
}

#pragma GCC visibility pop

#endif
