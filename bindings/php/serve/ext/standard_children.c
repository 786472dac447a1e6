/* PHP opens files and sockets without FD_CLOEXEC, so a program that one request starts would keep
 * the others' locks held and their connections open. */
#include "standard_children.h"

#include "../../engine/once.h"
#include "../request.h"
#include "standard_environment.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum {
    FIRST_PRIVATE = STDERR_FILENO + 1,
    DIRECTORY_ARGUMENT = 4,
    MOST_ARGUMENTS = 6,
    LOGS_BY_MAIL = 1
};

void php_scope_each_descriptor(void (*action)(int descriptor, void *argument), void *argument)
{
    DIR *listing = opendir("/proc/self/fd");
    if (!listing) {
        for (int descriptor = FIRST_PRIVATE, end = getdtablesize(); descriptor < end;
             descriptor++) {
            action(descriptor, argument);
        }
        return;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor >= FIRST_PRIVATE && descriptor != dirfd(listing)) {
            action(descriptor, argument);
        }
    }
    closedir(listing);
}

static void close_on_exec(int descriptor, void *argument)
{
    (void)argument;
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

static void close_all_on_exec(void)
{
#ifdef CLOSE_RANGE_CLOEXEC
    if (close_range(FIRST_PRIVATE, UINT_MAX, CLOSE_RANGE_CLOEXEC) == 0) {
        return;
    }
#endif
    php_scope_each_descriptor(close_on_exec, NULL);
}

void php_scope_start_program(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    if (php_scope_current_request) {
        close_all_on_exec();
    }
    php_scope_call_in_environment(INTERNAL_FUNCTION_PARAM_PASSTHRU, function);
}

#define STARTERS(X) X(exec) X(mail) X(mb_send_mail) X(passthru) X(popen) X(shell_exec) X(system)
#define DEFINE_STARTER(name)                                                                       \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        php_scope_start_program(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_##name);                  \
    }
STARTERS(DEFINE_STARTER)

static zif_handler engine_error_log;

/* One type of message goes to sendmail. */
static ZEND_NAMED_FUNCTION(wrap_error_log)
{
    const zval *type = ZEND_NUM_ARGS() > 1 ? ZEND_CALL_ARG(execute_data, 2) : NULL;
    if (type && (Z_TYPE_P(type) != IS_LONG || Z_LVAL_P(type) == LOGS_BY_MAIL)) {
        php_scope_start_program(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_error_log);
    } else {
        engine_error_log(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
}

static zif_handler engine_proc_open;

/* With threads, proc_open() alone does not hand down the directory that PHP keeps. */
static ZEND_NAMED_FUNCTION(wrap_proc_open)
{
    uint32_t count = ZEND_NUM_ARGS();
    char directory[MAXPATHLEN];
    bool lacks_directory = count == DIRECTORY_ARGUMENT - 1 ||
                           (count >= DIRECTORY_ARGUMENT && count <= MOST_ARGUMENTS &&
                            Z_TYPE_P(ZEND_CALL_ARG(execute_data, DIRECTORY_ARGUMENT)) == IS_NULL);
    if (!PHP_SCOPE_HAS_THREADS || !php_scope_current_request || !lacks_directory ||
        !VCWD_GETCWD(directory, sizeof(directory))) {
        php_scope_start_program(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_proc_open);
        return;
    }
    zval arguments[MOST_ARGUMENTS];
    memcpy(arguments, ZEND_CALL_ARG(execute_data, 1), count * sizeof(zval));
    ZVAL_STRING(&arguments[DIRECTORY_ARGUMENT - 1], directory);
    zend_call_known_function(EX(func), NULL, NULL, return_value, MAX(count, DIRECTORY_ARGUMENT),
                             arguments, NULL);
    zval_ptr_dtor(&arguments[DIRECTORY_ARGUMENT - 1]);
}

/* If the program cannot be run, proc_open() warns in the child. A handler of that warning, or of
 * its output, could suspend, and the child would go on to serve the other requests. */
static void silence_child(void)
{
    if (php_scope_current_request && php_scope_is_in_wrapper(wrap_proc_open)) {
        ZVAL_UNDEF(&EG(user_error_handler));
        PG(display_errors) = 0;
    }
}

static void watch_forks(void)
{
    static bool is_watching;
    if (php_scope_is_first_time(&is_watching)) {
        pthread_atfork(NULL, NULL, silence_child);
    }
}

static bool wrap_functions(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    STARTERS(WRAP)
    WRAP(error_log)
    WRAP(proc_open)
    return true;
}

const php_scope_feature php_scope_ext_standard_children_feature = {
    .startup = wrap_functions,
    .first_use = watch_forks,
};
