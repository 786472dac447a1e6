/* The slot that holds a request, and what moves when the current request changes. */
#include "lifetime.h"
#include "memory_limit.h"
#include "request_state.h"
#include "sapi/env_variable.h"
#include "sapi/sapi.h"
#include "stop.h"
#include "watch.h"

#include "ext/standard/file.h"

/* For a constant size. In words as wide as the target has: memcpy() would not use them. */
static zend_always_inline void copy_wide(void *to, const void *from, size_t size)
{
    typedef char word __attribute__((vector_size(16), aligned(1), may_alias));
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

/* ---- Two groups of fields that many requests leave idle. They move if either side uses them. ----
 */

enum { HANDLERS = 1, RARE_FIELDS = 2 };
_Static_assert((HANDLERS | RARE_FIELDS) == PHP_SCOPE_ALL_GROUPS, "a new request has none in use");

static zend_always_inline void note_idle(php_scope_globals *parked, uint8_t group, bool is_idle)
{
    parked->idle_groups = (parked->idle_groups & ~group) | (is_idle ? group : 0);
}

static zend_always_inline bool has_handlers(void)
{
    return ((uintptr_t)EG(user_error_handlers_error_reporting).elements |
            (uintptr_t)EG(user_error_handlers).elements |
            (uintptr_t)EG(user_exception_handlers).elements) ||
           (Z_TYPE_INFO(EG(user_error_handler)) | Z_TYPE_INFO(EG(user_exception_handler)));
}

static zend_never_inline void move_handlers(php_scope_globals *restrict out,
                                            const php_scope_globals *restrict in)
{
    note_idle(out, HANDLERS, !has_handlers());
    MOVE(EG, user_error_handler_error_reporting);
    MOVE_RANGE(EG, user_error_handler, user_exception_handlers);
}

/* The other fields of the group are only read while one of these is set. */
static zend_always_inline bool has_rare_fields(void)
{
    uint32_t numbers =
        Z_TYPE_INFO(SG(callback_func)) | (uint32_t)EG(exit_status) | EG(error_handling);
#if PHP_SCOPE_HAS_FATAL_BACKTRACE
    numbers |= Z_TYPE_INFO(EG(last_fatal_error_backtrace));
#endif
    return ((uintptr_t)SG(rfc1867_uploaded_files) | (uintptr_t)PG(last_error_message)) || numbers ||
           PG(connection_status) || PG(during_request_startup);
}

static zend_never_inline void move_rare_fields(php_scope_globals *restrict out,
                                               const php_scope_globals *restrict in)
{
    note_idle(out, RARE_FIELDS, !has_rare_fields());
    MOVE(SG, rfc1867_uploaded_files);
    MOVE(SG, callback_func);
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
}

/* ---- The switch ---- */

/* What most requests have in common, and the server has otherwise. ini.c sees every change to these
 * settings. */
static zend_always_inline void move_common_values(php_scope_globals *restrict out,
                                                  const php_scope_globals *restrict in)
{
#pragma GCC unroll 8
    for (int i = PHP_SCOPE_ERROR_REPORTING + 1; i < PHP_SCOPE_PINNED_COUNT; i++) {
        php_scope_pinned_entries[i]->value = in->ini.pinned[i];
    }
    MOVE(PG, html_errors);
    *php_scope_sapi_names.live = php_scope_sapi_names.values[in->ini.pinned_version != 0];
}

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
    MOVE(FG, default_context);
    HashTable **shutdown_functions = php_scope_shutdown_functions;
    MOVE_AS(user_shutdown_function_names, *shutdown_functions);
    if (out->ini.pinned_version != in->ini.pinned_version) {
        move_common_values(out, in);
    }
    uint8_t idle = out->idle_groups & in->idle_groups;
    if (!(idle & HANDLERS) || has_handlers()) {
        move_handlers(out, in);
    }
    if (UNEXPECTED(!(idle & RARE_FIELDS) || has_rare_fields())) {
        move_rare_fields(out, in);
    }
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
    zend_ini_entry *level = php_scope_pinned_entries[PHP_SCOPE_ERROR_REPORTING];
    out->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING] = level->value;
    level->value = in->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING];
    move_fields(&out->parked, &in->parked);
    php_scope_current_request = in->self;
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
    if (EG(exception) || in->stop.is_due || php_scope_has_unreported_memory_error()) {
        php_scope_note_exit(out->self, in->self);
    }
    if (!in->self) {
        php_scope_open_reserve_if_needed();
    } else if (UNEXPECTED(php_scope_is_reserve_open)) {
        php_scope_close_reserve();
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
                           in->states.must_move | php_scope_is_reserve_open) ||
                          in->stop.is_due || php_scope_has_unreported_memory_error() ||
                          changes_error_level(in))) {
        swap_with_extras(out, in, false);
    } else {
        php_scope_current_request = in->self;
        out->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING] =
            in->parked.ini.pinned[PHP_SCOPE_ERROR_REPORTING];
        move_fields(&out->parked, &in->parked);
        if (!in->self) {
            php_scope_open_reserve_if_needed();
        }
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
