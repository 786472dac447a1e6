/* The slot that holds a request, and what moves when the current request changes. */
#include "lifetime.h"
#include "request_state.h"
#include "sapi/env_variable.h"
#include "sapi/sapi.h"
#include "stop.h"
#include "watch.h"

#include "ext/standard/file.h"

/* For a constant size. In words as wide as the target has: memcpy() would not use them. */
static zend_always_inline void copy_wide(void *to, const void *from, size_t size)
{
    typedef char word __attribute__((vector_size(32), aligned(1), may_alias));
    if (size < sizeof(word)) {
        memcpy(to, from, size);
        return;
    }
#pragma GCC unroll 16
    for (size_t done = 0; done < size; done += sizeof(word)) {
        size_t offset = MIN(done, size - sizeof(word));
        *(word *)((char *)to + offset) = *(const word *)((const char *)from + offset);
    }
}

#define MOVE_BYTES(field, live, size)                                                              \
    (copy_wide((char *)out + offsetof(php_scope_globals, field), &(live), size),                   \
     copy_wide(&(live), (const char *)in + offsetof(php_scope_globals, field), size))
#define MOVE_AS(field, live) (out->field = (live), (live) = in->field)
#define MOVE(globals, field) MOVE_AS(field, globals(field))
#define MOVE_RANGE(globals, first, last)                                                           \
    MOVE_BYTES(first, globals(first), DISTANCE(php_scope_globals, first, last) + sizeof(out->last))

#define DISTANCE(type, first, field) (offsetof(type, field) - offsetof(type, first))
#define IN_STEP(type, first, field)                                                                \
    _Static_assert(DISTANCE(type, first, field) == DISTANCE(php_scope_globals, first, field),      \
                   "php_scope_globals must have the engine's order")
IN_STEP(sapi_globals_struct, request_info, sapi_headers);
IN_STEP(sapi_globals_struct, request_info, read_post_bytes);
IN_STEP(sapi_globals_struct, request_info, post_read);
IN_STEP(sapi_globals_struct, request_info, headers_sent);
IN_STEP(zend_executor_globals, user_error_handler, user_exception_handler);
IN_STEP(zend_executor_globals, user_error_handler, user_error_handlers_error_reporting);
IN_STEP(zend_executor_globals, user_error_handler, user_error_handlers);
IN_STEP(zend_executor_globals, user_error_handler, user_exception_handlers);

static zend_always_inline void move_fields(php_scope_globals *restrict out,
                                           const php_scope_globals *restrict in)
{
    zval *env_variable = php_scope_env_variable();
    out->env_variable = *env_variable;
    /* Not the whole zval: the bucket keeps its hash link there. */
    ZVAL_COPY_VALUE(env_variable, &in->env_variable);
    MOVE_BYTES(output, PHP_SCOPE_OUTPUT, sizeof(out->output));
    MOVE_RANGE(SG, request_info, headers_sent);
    MOVE(SG, global_request_time);
    MOVE(SG, rfc1867_uploaded_files);
    MOVE(SG, callback_func);
    MOVE(FG, default_context);
    MOVE(EG, user_error_handler_error_reporting);
    MOVE_RANGE(EG, user_error_handler, user_exception_handlers);
    MOVE(EG, error_handling);
    MOVE(EG, exception_class);
    MOVE(EG, exit_status);
#if PHP_SCOPE_HAS_FATAL_BACKTRACE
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

    MOVE_AS(ini.pinned[PHP_SCOPE_ERROR_REPORTING],
            php_scope_pinned_entries[PHP_SCOPE_ERROR_REPORTING]->value);
    /* ini.c sees every change to the others. */
#pragma GCC unroll 4
    for (int i = PHP_SCOPE_ERROR_REPORTING + 1; i < PHP_SCOPE_PINNED_COUNT; i++) {
        php_scope_pinned_entries[i]->value = in->ini.pinned[i];
    }
}

static zend_always_inline void make_current(const php_scope_request *in)
{
    php_scope_current_request = in->self;
    *php_scope_sapi_names.live = php_scope_sapi_names.values[in->self != NULL];
}

/* Between fibers the engine itself saves and restores the level, after this has run. */
static void follow_error_level(void)
{
    if (!php_scope_is_switching_fibers()) {
        EG(error_reporting) = php_scope_standing_error_level();
    }
}

static zend_always_inline bool changes_error_level(const php_scope_request *in)
{
    return php_scope_pinned_entries[PHP_SCOPE_ERROR_REPORTING]->value !=
           in->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING];
}

static zend_never_inline void swap_with_extras(php_scope_request *out, php_scope_request *in,
                                               bool is_any_watched_in_use)
{
    /* Outside the ini changes, whose handlers reset some of them. */
    if (is_any_watched_in_use || out->states.must_move) {
        php_scope_park_states(out, is_any_watched_in_use);
    }
    if (EG(modified_ini_directives)) {
        php_scope_leave_ini(out);
    }
    if (out->is_parsing) {
        php_scope_swap_parser_globals(out);
    }
    bool level_changes = changes_error_level(in);
    move_fields(&out->parked, &in->parked);
    make_current(in);
    if (in->is_parsing) {
        php_scope_swap_parser_globals(in);
    }
    if (in->parked.ini.modified) {
        php_scope_enter_ini(in);
    }
    if (in->states.must_move) {
        php_scope_unpark_states(in);
    }
    if (level_changes) {
        follow_error_level();
    }
    if (EG(exception) || in->stop.is_due) {
        php_scope_note_exit(out->self, in->self);
    }
}

static void swap_requests(void *out_state, void *in_state, void *context)
{
    (void)context;
    php_scope_request *out = out_state;
    php_scope_request *in = in_state;
    if (UNEXPECTED(php_scope_is_any_watch_in_use())) {
        swap_with_extras(out, in, true);
    } else if (UNEXPECTED(((uintptr_t)EG(modified_ini_directives) | (uintptr_t)EG(exception) |
                           (uintptr_t)in->parked.ini.modified) ||
                          (out->is_parsing | in->is_parsing | out->states.must_move |
                           in->states.must_move) ||
                          in->stop.is_due || changes_error_level(in))) {
        swap_with_extras(out, in, false);
    } else {
        make_current(in);
        move_fields(&out->parked, &in->parked);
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
    return php_scope_add_slot(&slot, &php_scope_request_key);
}

const php_scope_feature php_scope_request_feature = {.startup = register_request};
