/* What imap_errors() and imap_alerts() return, and the program that imap_mail() starts. */
#include "../../engine/private/imap.h"
#include "../request_state.h"
#include "standard_children.h"

static const zend_module_entry *module;
static PHP_SCOPE_PER_THREAD engine_imap_globals *globals;
#define globals PHP_SCOPE_THREAD_COPY(globals)

/* Its RSHUTDOWN raises a notice for each message that was not read, and frees them. */
static void report_unread(php_scope_request *request)
{
    (void)request;
    module->request_shutdown_func(module->type, module->module_number);
}

/* Those of a fiber that outlived its request are for nobody. */
static void destroy(void *state)
{
    engine_imap_messages current = globals->messages;
    int error_level = EG(error_reporting);
    globals->messages = *(engine_imap_messages *)state;
    EG(error_reporting) = 0;
    report_unread(NULL);
    EG(error_reporting) = error_level;
    globals->messages = current;
}

static const php_scope_request_state kind = {
    .size = sizeof(engine_imap_messages),
    .end = report_unread,
    .destroy = destroy,
};

static void add_state(void)
{
    globals = php_scope_module_globals(module);
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(engine_imap_messages, globals->messages);
    PHP_SCOPE_WATCH(globals->messages.alerts);
    PHP_SCOPE_WATCH(globals->messages.errors);
}

static zif_handler engine_mail;

static ZEND_NAMED_FUNCTION(wrap_mail)
{
    php_scope_start_program(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_mail);
}

static bool hook_module(void)
{
    module = php_scope_module("imap");
    php_scope_wrap(NULL, "imap_mail", wrap_mail, &engine_mail);
    return true;
}

const php_scope_feature php_scope_ext_imap_feature = {
    .module = "imap",
    .probe = php_scope_probe_imap,
    .startup = hook_module,
    .first_use = add_state,
};
