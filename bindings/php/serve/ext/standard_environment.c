/* putenv() in a request. Without threads, a switch points `environ` at the request's variables.
 * With them, the variables stay inside PHP, and `environ` shows them only under PHP's lock. */
#include "standard_environment.h"

#include "../request_state.h"
#include "environment.h"

#include "streams/php_stream_plain_wrapper.h"

#include <unistd.h>

typedef struct own_variables {
    php_scope_environment variables;
    char *temporary_folder; /* php_get_temporary_directory() reads TMPDIR once */
    bool sets_timezone;
} own_variables;

static zif_handler engine_putenv;
static PHP_SCOPE_PER_THREAD char *
    *process_variables; /* while `environ` is a request's; otherwise NULL */
#define process_variables PHP_SCOPE_THREAD_COPY(process_variables)

static void point_environ_at(char **variables)
{
    __atomic_store_n(&environ, variables, __ATOMIC_RELEASE);
}

/* A setenv() in the request would realloc() the list that the last one made, so the process's must
 * not be that list. With threads it is put aside only for a moment. */
static char **detach_process_variables(void)
{
    static php_scope_environment detached;
    if (!PHP_SCOPE_HAS_THREADS && environ != detached) {
        php_scope_environment old = detached;
        detached = php_scope_environment_borrowing(environ);
        if (old) {
            php_scope_environment_release(old);
        }
        return detached;
    }
    return environ;
}

static void show(const own_variables *own)
{
    tsrm_env_lock();
    process_variables = detach_process_variables();
    point_environ_at(own->variables);
    if (own->sets_timezone) {
        tzset();
    }
}

static void hide(const own_variables *own)
{
    if (process_variables) {
        point_environ_at(process_variables);
        process_variables = NULL;
        if (own->sets_timezone) {
            tzset();
        }
        tsrm_env_unlock();
    }
}

static void copy(void *state, const void *origin)
{
    own_variables *own = state;
    own->temporary_folder = NULL;
    if (origin) {
        php_scope_environment_hold(own->variables);
        return;
    }
    tsrm_env_lock();
    own->variables = php_scope_environment_of(environ);
    tsrm_env_unlock();
}

static void park(void *state)
{
    hide(state);
}

static void unpark(void *state)
{
    if (!PHP_SCOPE_HAS_THREADS) {
        show(state);
    }
}

static void destroy(void *state)
{
    own_variables *own = state;
    php_scope_environment_release(own->variables);
    if (own->temporary_folder) {
        efree(own->temporary_folder);
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(own_variables),
    .copy = copy,
    .park = park,
    .unpark = unpark,
    .destroy = destroy,
};

static own_variables *current_variables(void)
{
    return php_scope_claimed_state(php_scope_current_request, &kind);
}

static ZEND_NAMED_FUNCTION(wrap_putenv)
{
    char *setting = NULL;
    size_t length = 0;
    if (php_scope_current_request &&
        zend_parse_parameters(ZEND_NUM_ARGS(), "s", &setting, &length) != SUCCESS) {
        RETURN_THROWS();
    }
    if (!length || setting[0] == '=') {
        engine_putenv(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    own_variables *own = php_scope_claim_state(&kind);
    php_scope_environment old = own->variables;
    hide(own);
    own->variables = php_scope_environment_with(old, setting);
    own->sets_timezone |=
        strcspn(setting, "=") == strlen("TZ") && strncmp(setting, "TZ", strlen("TZ")) == 0;
    unpark(own);
    php_scope_environment_release(old);
    RETURN_TRUE;
}

void php_scope_call_in_environment(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    const own_variables *own =
        PHP_SCOPE_HAS_THREADS && !process_variables ? current_variables() : NULL;
    if (!own) {
        function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    show(own);
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    hide(own);
}

#ifdef ZTS
static zif_handler engine_getenv;
static zif_handler engine_sys_get_temp_dir;
static ssize_t (*engine_read_file)(php_stream *stream, char *buffer, size_t length);

static void list_variables(char *const *variables, zval *result)
{
    array_init(result);
    for (; *variables; variables++) {
        const char *end = strchr(*variables, '=');
        if (end) {
            add_assoc_string_ex(result, *variables, end - *variables, end + 1);
        }
    }
}

static ZEND_NAMED_FUNCTION(wrap_getenv)
{
    const own_variables *own = current_variables();
    char *name = NULL;
    size_t length = 0;
    bool is_local = false;
    if (!own) {
        engine_getenv(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|s!b", &name, &length, &is_local) != SUCCESS) {
        RETURN_THROWS();
    }
    if (!name) {
        list_variables(own->variables, return_value);
        return;
    }
    char *given = is_local ? NULL : sapi_getenv(name, length);
    const char *value = given ? given : php_scope_environment_find(own->variables, name);
    RETVAL_FALSE;
    if (value) {
        RETVAL_STRING(value);
    }
    if (given) {
        efree(given);
    }
}

static ZEND_NAMED_FUNCTION(wrap_sys_get_temp_dir)
{
    php_scope_call_in_environment(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_sys_get_temp_dir);
}

/* exec() and its like have started their process when they first read, and must not keep the lock
 * for as long as it runs. */
static ssize_t read_file(php_stream *stream, char *buffer, size_t length)
{
    if (UNEXPECTED(process_variables)) {
        hide(current_variables());
    }
    return engine_read_file(stream, buffer, length);
}

static void unhook_reading(void)
{
    php_stream_stdio_ops.read = engine_read_file;
}
#endif

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(own_variables, temporary_folder, PG(php_sys_temp_dir));
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "putenv", wrap_putenv, &engine_putenv);
#ifdef ZTS
    php_scope_wrap(NULL, "getenv", wrap_getenv, &engine_getenv);
    php_scope_wrap(NULL, "sys_get_temp_dir", wrap_sys_get_temp_dir, &engine_sys_get_temp_dir);
    engine_read_file = php_stream_stdio_ops.read;
    php_stream_stdio_ops.read = read_file;
#endif
    return true;
}

const php_scope_feature php_scope_ext_standard_environment_feature = {
    .startup = wrap_functions,
    .first_use = add_state,
    .post_deactivate = php_scope_free_spare_environments,
#ifdef ZTS
    .shutdown = unhook_reading,
#endif
};
