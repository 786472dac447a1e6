/* pcntl's last error, and forks: a child is only its request, and ends with it. */
#include "../../engine/private/pcntl.h"
#include "../client/backlog.h"
#include "../request_state.h"
#include "pcntl_descriptors.h"
#include "standard_children.h"

#include <unistd.h>

static PHP_SCOPE_PER_THREAD const php_scope_request
    *forked; /* in a child, the request that made it */
#define forked PHP_SCOPE_THREAD_COPY(forked)
static zif_handler engine_exec;

static void end_child(void)
{
    _exit(EG(exit_status));
}

/* Only an event loop that the child runs itself could bring it another request. */
static void begin(php_scope_request *request)
{
    if (UNEXPECTED(forked) && request->exchange) {
        end_child();
    }
}

static void end(php_scope_request *request)
{
    if (UNEXPECTED(forked == request)) {
        end_child();
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(int),
    .begin = begin,
    .end = end,
    .begins_before_input = true,
};

static void become_child(php_scope_request *request)
{
    forked = request;
    php_scope_drop_others_descriptors();
    /* The client and the uploaded files stay the parent's. */
    request->exchange = NULL;
    request->finish = PHP_SCOPE_FINISHED;
    request->is_writing = false;
    php_scope_backlog_clear(&request->backlog);
    SG(rfc1867_uploaded_files) = NULL;
    /* Either would run the others' code a second time. */
    zend_fiber_switch_block();
    gc_protect(true);
}

#define FORKS(X) X(pcntl_fork) X(pcntl_forkx) X(pcntl_rfork)
#define DEFINE_FORK(name)                                                                          \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        fork_with(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_##name);                                \
    }

static void fork_with(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    php_scope_request *request = php_scope_current_request;
    if (request && !request->frame) {
        zend_throw_error(NULL, "Cannot fork in a request that has ended");
        RETURN_THROWS();
    }
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (request && Z_TYPE_P(return_value) == IS_LONG && Z_LVAL_P(return_value) == 0) {
        become_child(request);
    }
}
FORKS(DEFINE_FORK)

static ZEND_NAMED_FUNCTION(wrap_exec)
{
    if (php_scope_current_request && !forked) {
        zend_throw_error(NULL, "Cannot replace the process that other requests run in: fork first");
        RETURN_THROWS();
    }
#ifdef ZTS
    if (forked) {
        php_ignore_value(chdir(PHP_SCOPE_VIRTUAL_CWD.cwd));
    }
#endif
    php_scope_start_program(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_exec);
}

static void add_state(void)
{
    int *last_error = php_scope_pcntl_last_error();
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(int, *last_error);
    PHP_SCOPE_WATCH(*last_error);
}

static bool wrap_functions(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    FORKS(WRAP)
    php_scope_wrap(NULL, "pcntl_exec", wrap_exec, &engine_exec);
    return true;
}

const php_scope_feature php_scope_ext_pcntl_feature = {
    .module = "pcntl",
    .probe = php_scope_probe_pcntl,
    .startup = wrap_functions,
    .first_use = add_state,
};
