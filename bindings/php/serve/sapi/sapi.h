/* A request's share of PHP's own SAPI layer. */
#ifndef PHP_SCOPE_SERVE_SAPI_SAPI_H
#define PHP_SCOPE_SERVE_SAPI_SAPI_H

#include "../../engine/map.h"
#include "../request.h"

#pragma GCC visibility push(hidden)

/* ---- variables.c ---- */

/* A copy of `server` without references, or NULL after throwing a ValueError. */
zend_array *php_scope_check_variables(zend_array *server);

#define PHP_SCOPE_KNOWN_VARIABLES(X)                                                               \
    X(CONTENT_LENGTH)                                                                              \
    X(CONTENT_TYPE)                                                                                \
    X(HTTP_AUTHORIZATION)                                                                          \
    X(HTTP_COOKIE)                                                                                 \
    X(HTTP_PROXY)                                                                                  \
    X(HTTP_TRANSFER_ENCODING)                                                                      \
    X(PATH_INFO)                                                                                   \
    X(PHP_AUTH_DIGEST)                                                                             \
    X(PHP_AUTH_PW)                                                                                 \
    X(PHP_AUTH_USER)                                                                               \
    X(PHP_SELF)                                                                                    \
    X(QUERY_STRING)                                                                                \
    X(REQUEST_METHOD)                                                                              \
    X(REQUEST_TIME)                                                                                \
    X(REQUEST_TIME_FLOAT)                                                                          \
    X(SCRIPT_FILENAME)                                                                             \
    X(SCRIPT_NAME)                                                                                 \
    X(SERVER_PROTOCOL)
#define PHP_SCOPE_DECLARE_NAME(name) zend_string *name;

/* Hashed, so that looking them up takes no hashing, and interned where PHP allows. */
extern PHP_SCOPE_PER_THREAD struct php_scope_variable_name_table {
    PHP_SCOPE_KNOWN_VARIABLES(PHP_SCOPE_DECLARE_NAME)
} php_scope_variable_names_template;
#define php_scope_variable_names PHP_SCOPE_THREAD_COPY(php_scope_variable_names_template)

#define PHP_SCOPE_FIND_VARIABLE(variables, name)                                                   \
    php_scope_find_in_map(variables, php_scope_variable_names.name, sizeof(#name) - 1)
#define PHP_SCOPE_VARIABLE(request, name) PHP_SCOPE_FIND_VARIABLE((request)->variables, name)

/* NULL unless `value` is a string. */
static zend_always_inline char *php_scope_text_of(const zval *value)
{
    return value && Z_TYPE_P(value) == IS_STRING ? Z_STRVAL_P(value) : NULL;
}

/* What getallheaders() returns. */
void php_scope_list_headers(zval *return_value);

/* ---- name.c ---- */

typedef struct php_scope_sapi_name {
    zend_string **live;     /* PHP_SAPI's value */
    zend_string *values[2]; /* by whether a request is current */
} php_scope_sapi_name;

extern PHP_SCOPE_PER_THREAD php_scope_sapi_name php_scope_sapi_names_template;
#define php_scope_sapi_names PHP_SCOPE_THREAD_COPY(php_scope_sapi_names_template)

/* ---- body_limit.c ---- */

/* After the parser has read `length` bytes. Returns how many it gets: none past post_max_size. */
size_t php_scope_limit_form(php_scope_request *request, size_t length);
/* After parsing. They leave nothing of a form that passed it. */
void php_scope_discard_long_form(php_scope_request *request);
void php_scope_refuse_long_form(php_scope_request *request, zval *result);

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

void php_scope_swap_parser_globals(php_scope_request *request);

/* ---- output_stream.c ---- */

/* For a php://output that PHP has just opened. */
void php_scope_adopt_output_stream(php_stream *stream);

/* ---- parsed_query.c ---- */

/* Makes $_GET of what the server has parsed already, if that is what PHP would make. */
bool php_scope_adopt_parsed_query(const php_scope_request *request, zend_string *name);

/* ---- read_ahead.c ---- */

void php_scope_read_ahead(php_scope_request *request);
/* False if reading `length` more bytes could suspend the request where it must not be. That throws
 * an Error, unless the request has no body by HTTP's rules. */
bool php_scope_may_read_here(const php_scope_request *request, size_t length);

/* ---- derived_variables.c ---- */

/* Call once $_GET, $_POST and $_COOKIE are built. */
void php_scope_build_derived_variables(const php_scope_request *request);

/* ---- response.c ---- */

void php_scope_start_output(void);
/* fastcgi_finish_request() */
bool php_scope_finish_response(void);

/* ---- default_buffer.c ---- */

void php_scope_start_default_buffer(size_t chunk_size);
/* Ends the active buffer if it is the only one, and such a one. No handler may be running. */
bool php_scope_end_default_buffer(void);
void php_scope_drop_spare_buffer(void);

/* ---- output_buffers.c ---- */

void php_scope_end_output_buffers(php_scope_request *request);

/* ---- shutdown_functions.c ---- */

void php_scope_run_shutdown_functions(php_scope_request *request);
void php_scope_free_shutdown_functions(php_scope_request *request);

/* ---- uncaught.c ---- */

/* Deals with the pending exception as PHP does at the top of the stack. False if PHP would skip the
 * rest of the step. */
bool php_scope_settle(php_scope_request *request);

/* ---- handlers.c ---- */

/* Call outside requests. Takes those of the request's origin. */
void php_scope_note_boot_handlers(php_scope_request *request);
/* Replaces the request's error and exception handlers with those set at boot. */
void php_scope_reset_handlers(php_scope_request *request);
void php_scope_free_handler_stack(zend_stack *stack);
/* Gives the pending Throwable to the exception handler, or reports it. May leave another. */
void php_scope_handle_uncaught(void);

/* ---- server_error_handler.c ---- */

/* Call outside requests. */
const zval *php_scope_server_error_handler(void);

/* ---- ini.c ---- */

extern PHP_SCOPE_PER_THREAD zend_ini_entry
    *php_scope_pinned_entries_template[PHP_SCOPE_PINNED_COUNT];
#define php_scope_pinned_entries PHP_SCOPE_THREAD_COPY(php_scope_pinned_entries_template)

/* Call outside requests. */
void php_scope_prepare_ini(php_scope_request *request);
/* Makes the changes that its origin has made, in the current request. */
void php_scope_inherit_ini(php_scope_request *request);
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

/* ---- ini_fields.c ---- */

php_scope_ini_field php_scope_find_ini_field(const zend_ini_entry *entry);

/* ---- cli_ini.c ---- */

/* Sets each setting that the CLI overrides to what it would be otherwise; leaves the rest. */
void php_scope_find_overridden_ini(zend_ini_entry *const entries[PHP_SCOPE_PINNED_COUNT],
                                   zend_string *values[PHP_SCOPE_PINNED_COUNT]);

#pragma GCC visibility pop

#endif
