/* The slot that holds a request, and what moves when the current request changes. */
#include "hidden/hidden.h"

TSRM_TLS php_scope_request *php_scope_current_request;
scope_key_t php_scope_request_key;

static php_scope_request *state_of(scope_t *scope)
{
    void *state = NULL;
    scope_get(scope, php_scope_request_key, &state);
    return state;
}

php_scope_request *php_scope_request_of(scope_t *scope)
{
    const php_scope_request *state = scope ? state_of(scope) : NULL;
    return state ? state->self : NULL;
}

php_scope_request *php_scope_server(void)
{
    return state_of(php_scope_root());
}

/* While a request parses, its storage holds what was in these globals before. */
void php_scope_exchange_parser_globals(php_scope_request *request)
{
    php_scope_parser_globals kept = request->parser;
    request->parser.protected_variables = PG(rfc1867_protected_variables);
    PG(rfc1867_protected_variables) = kept.protected_variables;
#if PHP_VERSION_ID >= 80400
    request->parser.options = SG(request_parse_body_context);
    SG(request_parse_body_context) = kept.options;
#endif
}

#define MOVE_AS(field, live) (out->field = (live), (live) = in->field)
#define MOVE(globals, field) MOVE_AS(field, globals(field))

static zend_always_inline void move_fields(php_scope_globals *restrict out,
                                           const php_scope_globals *restrict in)
{
    MOVE_AS(output, PHP_SCOPE_OUTPUT);
    MOVE(SG, request_info);
    MOVE(SG, sapi_headers);
    MOVE(SG, read_post_bytes);
    MOVE(SG, post_read);
    MOVE(SG, headers_sent);
    MOVE(SG, rfc1867_uploaded_files);
    MOVE(SG, global_request_time);
    MOVE(SG, callback_func);

    MOVE(EG, user_error_handler_error_reporting);
    MOVE(EG, user_error_handler);
    MOVE(EG, user_exception_handler);
    MOVE(EG, user_error_handlers_error_reporting);
    MOVE(EG, user_error_handlers);
    MOVE(EG, user_exception_handlers);
    MOVE(EG, error_handling);
    MOVE(EG, exception_class);
    MOVE(EG, exit_status);
#if PHP_VERSION_ID >= 80500
    MOVE(EG, last_fatal_error_backtrace);
#endif

    MOVE(PG, last_error_type);
    MOVE(PG, last_error_lineno);
    MOVE(PG, last_error_message);
    MOVE(PG, last_error_file);
    MOVE(PG, connection_status);
    MOVE(PG, during_request_startup);
    MOVE(PG, html_errors);
    HashTable **shutdown_functions = php_scope_shutdown_functions;
    MOVE_AS(user_shutdown_function_names, *shutdown_functions);

#pragma GCC unroll 5
    for (int i = 0; i < PHP_SCOPE_PINNED_COUNT; i++) {
        zend_ini_entry *entry = php_scope_pinned_entries[i];
        MOVE_AS(ini.pinned[i], entry->value);
    }
}

/* Between fibers the engine itself saves and restores the level, after this has run. */
static zend_never_inline void follow_error_level(void)
{
    if (!php_scope_is_switching_fibers()) {
        EG(error_reporting) = php_scope_standing_error_level();
    }
}

static void swap_requests(void *out_state, void *in_state, void *context)
{
    (void)context;
    php_scope_request *out = out_state;
    php_scope_request *in = in_state;
    /* Outside the ini changes, whose handlers reset some of it. */
    if (UNEXPECTED(php_scope_any_piece_in_use() || out->hidden.owned)) {
        php_scope_leave_pieces(out);
    }
    if (UNEXPECTED(EG(modified_ini_directives))) {
        php_scope_leave_ini(out);
    }
    if (UNEXPECTED(out->is_parsing)) {
        php_scope_exchange_parser_globals(out);
    }
    move_fields(&out->parked, &in->parked);
    php_scope_current_request = in->self;
    if (UNEXPECTED(in->is_parsing)) {
        php_scope_exchange_parser_globals(in);
    }
    if (UNEXPECTED(in->parked.ini.modified)) {
        php_scope_enter_ini(in);
    }
    if (UNEXPECTED(in->hidden.parked)) {
        php_scope_enter_pieces(in);
    }
    if (UNEXPECTED(out->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING] !=
                   in->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING])) {
        follow_error_level();
    }
    if (UNEXPECTED(EG(exception) || in->phase == PHP_SCOPE_EXITED)) {
        php_scope_note_exit(out->self, in->self);
    }
}

static bool register_request(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "request",
        .kind = SCOPE_SLOT_INHERITED,
        .state_size = sizeof(php_scope_request),
        .swap = swap_requests,
        .visit = php_scope_visit_request,
        .destroy = php_scope_destroy_request,
    };
    return php_scope_registered(php_scope.register_slot(&slot, &php_scope_request_key));
}

const php_scope_part php_scope_request_part = {.startup = register_request};
