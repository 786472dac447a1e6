/* A fatal error in a request ends the process. It is not lost, and its request gets an answer. */
#include "internal.h"

static void (*engine_report)(int type, zend_string *file, uint32_t line, zend_string *message);
ZEND_TLS php_scope_request *victim;

static void replace_string(zend_string **holder, zend_string *value)
{
    if (*holder) {
        zend_string_release(*holder);
    }
    *holder = zend_string_copy(value);
}

static void tell_server(int type, zend_string *file, uint32_t line, zend_string *message)
{
    php_scope_globals *server = php_scope_server_globals();
    server->exit_status = 255;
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

static void report(int type, zend_string *file, uint32_t line, zend_string *message)
{
    php_scope_request *request = php_scope_current_request;
    if (UNEXPECTED(request && (type & E_FATAL_ERRORS) && !(type & E_DONT_BAIL))) {
        request->is_in_fatal_error = true;
        tell_server(type & E_ALL, file ? file : ZSTR_KNOWN(ZEND_STR_UNKNOWN_CAPITALIZED), line,
                    message);
        if (!victim && request->phase < PHP_SCOPE_FLUSHING) {
            victim = request;
            php_scope_hold(request->scope);
        }
    }
    engine_report(type, file, line, message);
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

static void forget_victim(void)
{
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

const php_scope_part php_scope_fatal_part = {
    .startup = hook_errors,
    .request_shutdown = answer_victim,
    .post_deactivate = forget_victim,
    .shutdown = unhook_errors,
};
