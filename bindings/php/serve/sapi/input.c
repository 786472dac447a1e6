/* Feeds a request to PHP's own parsers, through the SAPI's input hooks. */
#include "sapi.h"

#include "../../state/filter.h"
#include "../client/backlog.h"
#include "../client/exchange.h"
#include "../stop.h"

#include "php_main.h"
#include "php_variables.h"
#include "rfc1867.h"

enum { GET, POST, COOKIE, FILES, SUPERGLOBAL_COUNT };

static sapi_module_struct engine;
static zif_handler engine_request_parse_body;
static zend_auto_global superglobals[SUPERGLOBAL_COUNT];

#define VARIABLE(request, name) php_scope_text_of(PHP_SCOPE_VARIABLE(request, name))

/* ---- The body ---- */

/* While a request parses, its storage holds what was in these globals before. */
void php_scope_swap_parser_globals(php_scope_request *request)
{
    php_scope_parser_globals kept = request->parser;
    request->parser.protected_variables = PG(rfc1867_protected_variables);
    PG(rfc1867_protected_variables) = kept.protected_variables;
#if PHP_SCOPE_HAS_PARSE_BODY_OPTIONS
    request->parser.options = SG(request_parse_body_context);
    SG(request_parse_body_context) = kept.options;
#endif
}

static size_t read_kept(php_scope_request *request, char *buffer, size_t length)
{
    size_t size = php_scope_backlog_read(&request->ahead, buffer, length);
    request->unread -= (zend_long)size;
    if (!size) {
        php_scope_fail_with_error(request, "Cannot read the request body from its temporary file");
    }
    return size;
}

static size_t read_some(php_scope_request *request, char *buffer, size_t length)
{
    if (php_scope_backlog_size(&request->ahead)) {
        return read_kept(request, buffer, length);
    }
    zend_string *piece = php_scope_exchange_read(request, MIN(length, (size_t)request->unread));
    size_t size = piece ? ZSTR_LEN(piece) : 0;
    if (piece) {
        memcpy(buffer, ZSTR_VAL(piece), size);
        zend_string_release(piece);
        request->unread = size ? request->unread - (zend_long)size : 0;
    }
    return size;
}

size_t php_scope_read_body(php_scope_request *request, char *buffer, size_t length)
{
    size_t done = 0;
    size_t size = 1;
    request->is_reading = true;
    while (done < length && request->unread && size) {
        size = read_some(request, buffer + done, length - done);
        done += size;
    }
    request->is_reading = false;
    /* Going on would take part of the body for the whole. */
    if (UNEXPECTED(request->failure) && request->unread && !PG(during_request_startup)) {
        php_scope_throw_exit();
    }
    return done;
}

static size_t read_post(char *buffer, size_t length)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        return engine.read_post ? engine.read_post(buffer, length) : 0;
    }
    if (!php_scope_may_read_here(request, length)) {
        return 0;
    }
    size_t size = php_scope_read_body(request, buffer, length);
    return request->is_parsing ? php_scope_limit_form(request, size) : size;
}

void php_scope_drop_body(php_scope_request *request)
{
    if (request->body) {
        php_stream *body = request->body->ptr;
        if (body) {
            body->flags &= ~PHP_SCOPE_BODY_HAS_REQUEST;
        }
        zend_list_delete(request->body);
        request->body = NULL;
    }
}

void php_scope_adopt_body(php_scope_request *request)
{
    php_stream *body = SG(request_info).request_body;
    if (body && body->res != request->body) {
        php_scope_drop_body(request);
        request->body = body->res;
        body->flags |= PHP_SCOPE_BODY_HAS_REQUEST;
    }
}

static void set_parsing(php_scope_request *request, bool is_parsing)
{
    request->is_parsing = is_parsing;
    php_scope_swap_parser_globals(request);
}

void php_scope_release_input(php_scope_request *request)
{
    /* A fiber that is still parsing comes back here. */
    if (request->is_parsing) {
        return;
    }
    if (SG(rfc1867_uploaded_files)) {
        destroy_uploaded_files_hash();
    }
    SG(request_info).request_body = NULL;
    php_scope_drop_body(request);
    php_scope_backlog_clear(&request->ahead);
}

/* PHP's parser starts a new list of uploads, and forgets the one that was there. */
static void keep_uploads(HashTable *earlier)
{
    HashTable *uploads = SG(rfc1867_uploaded_files);
    if (earlier && earlier != uploads) {
        zend_hash_copy(uploads, earlier, NULL);
        earlier->pDestructor = NULL;
        zend_hash_destroy(earlier);
        FREE_HASHTABLE(earlier);
    }
}

static ZEND_NAMED_FUNCTION(wrap_request_parse_body)
{
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        engine_request_parse_body(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    if (request->is_parsing || request->is_reading) {
        zend_throw_error(NULL, "Cannot parse the request body while another fiber is reading it");
        RETURN_THROWS();
    }
    /* Now, as the parser cannot go on from the middle. */
    if (!php_scope_may_read_here(request, SIZE_MAX) && EG(exception)) {
        RETURN_THROWS();
    }
    /* PHP would overwrite it. */
    if (SG(request_info).content_type_dup) {
        efree(SG(request_info).content_type_dup);
        SG(request_info).content_type_dup = NULL;
    }
    HashTable *uploads = SG(rfc1867_uploaded_files);
    set_parsing(request, true);
    engine_request_parse_body(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    set_parsing(request, false);
    keep_uploads(uploads);
    if (UNEXPECTED(request->passed_limit)) {
        php_scope_refuse_long_form(request, return_value);
    }
    php_scope_adopt_body(request);
    if (request->phase == PHP_SCOPE_ENDED) {
        php_scope_release_input(request);
    }
}

/* ---- The rest ---- */

static char *read_cookies(void)
{
    return php_scope_current_request ? VARIABLE(php_scope_current_request, HTTP_COOKIE)
                                     : engine.read_cookies();
}

static int activate(void)
{
    return php_scope_current_request ? SUCCESS : engine.activate();
}

static void note_given_time(const php_scope_request *request)
{
    zval *time = PHP_SCOPE_VARIABLE(request, REQUEST_TIME_FLOAT);
    time = time ? time : PHP_SCOPE_VARIABLE(request, REQUEST_TIME);
    if (time) {
        SG(global_request_time) = zval_get_double(time);
    }
}

void php_scope_read_request(php_scope_request *request)
{
    sapi_request_info *info = &SG(request_info);
    const char *method = VARIABLE(request, REQUEST_METHOD);
    const char *type = VARIABLE(request, CONTENT_TYPE);
    info->request_method = method ? method : "GET";
    info->content_type = type ? type : "";
    info->query_string = VARIABLE(request, QUERY_STRING);
    info->request_uri = VARIABLE(request, SCRIPT_NAME);
    info->path_translated = VARIABLE(request, SCRIPT_FILENAME);
    php_handle_auth_data(VARIABLE(request, HTTP_AUTHORIZATION));

    /* Without a length, as for a chunked body, the Exchange says where it ends. */
    zval *length = PHP_SCOPE_VARIABLE(request, CONTENT_LENGTH);
    bool has_length = length && !(Z_TYPE_P(length) == IS_STRING && !Z_STRLEN_P(length));
    info->content_length = has_length ? zval_get_long(length) : 0;
    request->unread = has_length ? info->content_length : ZEND_LONG_MAX;
    SG(sapi_headers).http_response_code = 200;

    set_parsing(request, true);
    /* PHP reads a body and cookies only for a SAPI that has this. */
    if (!SG(server_context)) {
        SG(server_context) = &engine;
    }
    sapi_activate();
    if (SG(server_context) == &engine) {
        SG(server_context) = NULL;
    }
    /* php_output_header() would turn output off, and nothing would then find the client gone. */
    request->is_head = SG(request_info).headers_only;
    SG(request_info).headers_only = false;
    php_scope_adopt_body(request);
    note_given_time(request);
}

static void build(int superglobal)
{
    superglobals[superglobal].auto_global_callback(superglobals[superglobal].name);
}

/* In the order in which PHP builds them. Those with no input stay a new scope's empty arrays. */
void php_scope_build_superglobals(php_scope_request *request)
{
    if (SG(request_info).query_string &&
        !(php_scope_has_native_exchange(request) &&
          php_scope_adopt_parsed_query(request, superglobals[GET].name))) {
        php_scope_filter_parse(&superglobals[GET]);
    }
    /* sapi_handle_post() parses nothing without it. */
    bool has_form = SG(request_info).post_entry;
    if (has_form) {
        /* The parsers fill an array that is there, and this one is immutable. */
        ZVAL_UNDEF(&PG(http_globals)[TRACK_VARS_FILES]);
        build(POST);
    }
    if (UNEXPECTED(request->passed_limit)) {
        php_scope_discard_long_form(request);
    }
    if (SG(request_info).cookie_data) {
        php_scope_filter_parse(&superglobals[COOKIE]);
    }
    php_scope_build_derived_variables(request);
    if (has_form) {
        build(FILES);
    }
    set_parsing(request, false);
}

static bool hook_input(void)
{
    static const char *const names[SUPERGLOBAL_COUNT] = {"_GET", "_POST", "_COOKIE", "_FILES"};
    for (int i = 0; i < SUPERGLOBAL_COUNT; i++) {
        superglobals[i] = *(zend_auto_global *)zend_hash_str_find_ptr(CG(auto_globals), names[i],
                                                                      strlen(names[i]));
    }
    engine = sapi_module;
    sapi_module.read_post = read_post;
    sapi_module.read_cookies = read_cookies;
    sapi_module.activate = engine.activate ? activate : NULL;
    php_scope_wrap(NULL, "request_parse_body", wrap_request_parse_body, &engine_request_parse_body);
    return true;
}

static void unhook_input(void)
{
    sapi_module.read_post = engine.read_post;
    sapi_module.read_cookies = engine.read_cookies;
    sapi_module.activate = engine.activate;
}

const php_scope_feature php_scope_input_feature = {.startup = hook_input, .shutdown = unhook_input};
