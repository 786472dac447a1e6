/* Reports a request's fatal error as PHP does, but keeps it from reaching the rest of the process.
 */
#include "fatal.h"

#include "../scope/boundary.h"
#include "guard.h"
#include "memory_limit.h"
#include "stop.h"

#include "zend_observer.h"

typedef struct error {
    int type;
    zend_string *file;
    uint32_t line;
    zend_string *message;
} error;

static __typeof__(zend_error_cb) engine_report;

static void log_anyway(const error *fatal)
{
    char *entry = NULL;
    spprintf(&entry, 0, "PHP Fatal error:  %s in %s on line %" PRIu32, ZSTR_VAL(fatal->message),
             ZSTR_VAL(fatal->file), fatal->line);
    php_log_err(entry);
    efree(entry);
}

static ZEND_NORETURN void jump(const error *fatal)
{
    php_scope_announce_jump(fatal->type, fatal->file, fatal->line, fatal->message);
    zend_bailout();
}

/* With E_DONT_BAIL, php_error_cb() does not mark every object of the process as destructed. */
static void report_in_request(php_scope_request *request, const error *fatal)
{
    /* After php_output_lock_error(), output would go to the process's own. */
    if (!(OG(flags) & PHP_OUTPUT_ACTIVATED)) {
        php_output_activate();
    }
    zend_execute_data *frame = EG(current_execute_data);
    request->is_in_fatal_error = true;
    zend_try
    {
        engine_report(fatal->type | E_DONT_BAIL, fatal->file, fatal->line, fatal->message);
    }
    zend_catch
    {
        /* soap_real_error_handler() makes a fault of it, and jumps by itself. */
        request->is_in_fatal_error = false;
        EG(current_execute_data) = frame;
        jump(fatal);
    }
    zend_end_try();
    request->is_in_fatal_error = false;
    if (!PG(log_errors)) {
        log_anyway(fatal);
    }
    php_scope_note_stop(request, PHP_SCOPE_STOPPED_BY_FATAL_ERROR);
}

static void stop_without_jump(void)
{
    php_scope_stop_handler(php_scope_current_request, PHP_SCOPE_STOPPED_BY_FATAL_ERROR);
    php_scope_force_exit();
}

static void report(int type, zend_string *file, uint32_t line, zend_string *message)
{
    if (EXPECTED(!(type & E_FATAL_ERRORS) || (type & E_DONT_BAIL))) {
        engine_report(type, file, line, message);
        return;
    }
    const error fatal = {type, file ? file : ZSTR_KNOWN(ZEND_STR_UNKNOWN_CAPITALIZED), line,
                         message};
    php_scope_request *request = php_scope_current_request;
    if (!request) {
        if (php_scope_boundary) {
            php_scope_announce_jump(type, fatal.file, line, message);
        }
        engine_report(type, file, line, message);
        return;
    }
    report_in_request(request, &fatal);
    if (php_scope_is_unwinding_for_memory()) {
        php_scope_give_up_memory();
        stop_without_jump();
    } else if (type == E_USER_ERROR) {
        /* Unlike the others, it comes from a function that can return: trigger_error(). */
        stop_without_jump();
    } else {
        jump(&fatal);
    }
}

void php_scope_raise_fatal_error(const char *message)
{
    error fatal = {E_ERROR, zend_get_executed_filename_ex(), zend_get_executed_lineno(),
                   zend_string_init(message, strlen(message), false)};
    fatal.file = fatal.file ? fatal.file : ZSTR_KNOWN(ZEND_STR_UNKNOWN_CAPITALIZED);
    zend_observer_error_notify(E_ERROR, fatal.file, fatal.line, fatal.message);
    report_in_request(php_scope_current_request, &fatal);
    zend_string_release(fatal.message);
    stop_without_jump();
}

/* Not in MINIT: Xdebug replaces the hook in RINIT, and does not call the one before it. */
static void hook_errors(void)
{
    __typeof__(zend_error_cb) current = zend_error_cb;
    if (current != report && (!engine_report || current == engine_report)) {
        engine_report = current;
        zend_error_cb = report;
    }
}

static void unhook_errors(void)
{
    if (zend_error_cb == report) {
        zend_error_cb = engine_report;
    }
}

const php_scope_feature php_scope_fatal_feature = {
    .first_use = hook_errors,
    .shutdown = unhook_errors,
};
