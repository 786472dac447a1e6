/* What DateTime::getLastErrors() returns. */
#include "../request_state.h"

#include "ext/date/php_date.h"

typedef struct last_errors {
    timelib_error_container *errors;
} last_errors;

static void free_messages(timelib_error_message *messages, int count)
{
    for (int i = 0; i < count; i++) {
        efree(messages[i].message);
    }
    if (messages) {
        efree(messages);
    }
}

/* timelib's destructor is not exported. */
static void destroy(void *state)
{
    timelib_error_container *errors = ((last_errors *)state)->errors;
    free_messages(errors->warning_messages, errors->warning_count);
    free_messages(errors->error_messages, errors->error_count);
    efree(errors);
}

static const php_scope_request_state kind = {.size = sizeof(last_errors), .destroy = destroy};

static void add_state(void)
{
    zend_date_globals *globals = php_scope_module_globals(php_scope_module("date"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(last_errors, globals->last_errors);
    PHP_SCOPE_WATCH(globals->last_errors);
}

static const char *probe(void)
{
    return php_scope_module("date")->globals_size == sizeof(zend_date_globals)
               ? NULL
               : "zend_date_globals";
}

const php_scope_feature php_scope_ext_date_feature = {.probe = probe, .first_use = add_state};
