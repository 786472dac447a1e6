/* A fatal error in a request ends the process. It is not lost, and its request gets an answer. */
#include "client/exchange.h"
#include "life_cycle.h"

enum { FATAL_STATUS = 255 };

static void (*engine_report)(int type, zend_string *file, uint32_t line, zend_string *message);
ZEND_TLS HashTable *set_aside;
ZEND_TLS php_scope_request *victim;
ZEND_TLS bool is_serving;

static void replace_string(zend_string **holder, zend_string *value)
{
    if (*holder) {
        zend_string_release(*holder);
    }
    *holder = zend_string_copy(value);
}

static void tell_server(int type, zend_string *file, uint32_t line, zend_string *message)
{
    php_scope_globals *server = &php_scope_server()->parked;
    server->exit_status = FATAL_STATUS;
    server->last_error_type = type;
    server->last_error_lineno = (int)line;
    replace_string(&server->last_error_message, message);
    replace_string(&server->last_error_file, file);
    if (!PG(log_errors)) {
        char *entry = NULL;
        spprintf(&entry, 0, "PHP Fatal error:  %s in %s on line %" PRIu32, ZSTR_VAL(message),
                 ZSTR_VAL(file), line);
        php_log_err(entry);
        efree(entry);
    }
}

/* The jump out of a fatal error may end in a request's scope, where the engine must still find the
 * server's shutdown functions. Until the first of those has recovered, switches leave them be. */
static void pin_server_shutdown_functions(void)
{
    if (php_scope_shutdown_functions != &BG(user_shutdown_function_names)) {
        return;
    }
    set_aside = BG(user_shutdown_function_names);
    php_scope_shutdown_functions = &set_aside;
    if (php_scope_current_request) {
        BG(user_shutdown_function_names) = php_scope_server()->parked.user_shutdown_function_names;
    }
}

static void note_fatal_error(int type, zend_string *file, uint32_t line, zend_string *message)
{
    php_scope_request *request = php_scope_current_request;
    pin_server_shutdown_functions();
    if (!request) {
        return;
    }
    tell_server(type & E_ALL, file ? file : ZSTR_KNOWN(ZEND_STR_UNKNOWN_CAPITALIZED), line,
                message);
    if (!victim && request->phase < PHP_SCOPE_FLUSHING) {
        victim = request;
        php_scope_hold(request->scope);
    }
}

static void set_in_fatal_error(bool is_in)
{
    if (php_scope_current_request) {
        php_scope_current_request->is_in_fatal_error = is_in;
    }
}

static void report(int type, zend_string *file, uint32_t line, zend_string *message)
{
    if (EXPECTED(!(type & E_FATAL_ERRORS) || (type & E_DONT_BAIL) || !is_serving)) {
        engine_report(type, file, line, message);
        return;
    }
    set_in_fatal_error(true);
    zend_try
    {
        engine_report(type, file, line, message);
    }
    zend_catch
    {
        /* ext/soap turns some into exceptions, and catches the jump. */
        if (EG(exit_status) == FATAL_STATUS) {
            note_fatal_error(type, file, line, message);
        } else {
            set_in_fatal_error(false);
        }
        zend_bailout();
    }
    zend_end_try();
    set_in_fatal_error(false);
}

static void end_request(void *argument)
{
    php_scope_request *request = argument;
    zend_execute_data bare;
    php_scope_enter_bare_frame(&bare);
    request->caller = php_scope_root();
    request->context = EG(current_fiber_context);
    request->frame = &bare;
    /* What was half done stays so. */
    OG(running) = NULL;
    PG(during_request_startup) = false;
    if (request->is_writing) {
        php_scope_lose_client(request);
    }
    php_scope_end_request(request);
}

static void answer_victim(void)
{
    if (victim && victim->phase < PHP_SCOPE_FLUSHING) {
        /* The event loop must not run again. */
        zend_fiber_switch_block();
        zend_try
        {
            php_scope_run(victim->scope, end_request, victim);
        }
        zend_end_try();
        zend_fiber_switch_unblock();
        EG(current_execute_data) = NULL;
    }
}

static void begin_serving(void)
{
    is_serving = true;
}

static void forget_victim(void)
{
    is_serving = false;
    victim = NULL;
}

static bool hook_errors(void)
{
    engine_report = zend_error_cb;
    zend_error_cb = report;
    return true;
}

static void unhook_errors(void)
{
    zend_error_cb = engine_report;
}

const php_scope_feature php_scope_fatal_feature = {
    .startup = hook_errors,
    .first_use = begin_serving,
    .deactivate = answer_victim,
    .post_deactivate = forget_victim,
    .shutdown = unhook_errors,
};
