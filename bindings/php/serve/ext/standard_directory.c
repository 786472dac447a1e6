/* chdir() and chroot() in a request. */
#include "../request_state.h"

#include <fcntl.h>
#include <unistd.h>

static zif_handler engine_chdir;

#ifdef ZTS

/* With threads, PHP keeps the directory itself. */
static void copy(void *state, const void *origin)
{
    (void)origin;
    cwd_state *own = state;
    own->cwd = own->cwd ? estrndup(own->cwd, own->cwd_length) : NULL;
}

static void destroy(void *state)
{
    const cwd_state *own = state;
    if (own->cwd) {
        efree(own->cwd);
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(cwd_state),
    .copy = copy,
    .destroy = destroy,
};

static ZEND_NAMED_FUNCTION(wrap_chdir)
{
    php_scope_claim_state(&kind);
    engine_chdir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE_ALL(cwd_state, PHP_SCOPE_VIRTUAL_CWD);
}

#else

#ifndef O_PATH
#define O_PATH O_RDONLY
#endif

/* By descriptor: a path may lead nowhere by the time that the request goes on. */
typedef struct directory {
    int descriptor;
    uint32_t references;
} directory;

typedef struct own_directory {
    directory *current; /* NULL while it is the server's */
} own_directory;

static directory *of_server; /* NULL until a request leaves it */

static directory *open_current(void)
{
    int descriptor = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    directory *opened = pemalloc(sizeof(*opened), true);
    *opened = (directory){descriptor, 1};
    return opened;
}

static void release(directory *held)
{
    if (held && !--held->references) {
        close(held->descriptor);
        pefree(held, true);
    }
}

static void enter(const directory *wanted)
{
    if (wanted) {
        php_ignore_value(fchdir(wanted->descriptor));
    }
}

static void copy(void *state, const void *origin)
{
    (void)origin;
    const own_directory *own = state;
    if (own->current) {
        own->current->references++;
    }
}

static void park(void *state)
{
    if (((own_directory *)state)->current) {
        enter(of_server);
    }
}

static void unpark(void *state)
{
    const own_directory *own = state;
    if (own->current) {
        enter(own->current);
    }
}

static void destroy(void *state)
{
    release(((own_directory *)state)->current);
}

static const php_scope_request_state kind = {
    .size = sizeof(own_directory),
    .copy = copy,
    .park = park,
    .unpark = unpark,
    .destroy = destroy,
};

static void report_failure(zval *result)
{
    ZVAL_FALSE(result);
    php_error_docref(NULL, E_WARNING, "%s (errno %d)", strerror(errno), errno);
}

/* After a change. With no descriptor to come back by, it is undone. */
static void note_change(directory **holder, zval *result)
{
    directory *opened = open_current();
    if (opened) {
        release(*holder);
        *holder = opened;
        return;
    }
    int error = errno;
    enter(*holder ? *holder : of_server);
    errno = error;
    report_failure(result);
}

static ZEND_NAMED_FUNCTION(wrap_chdir)
{
    own_directory *own = php_scope_claim_state(&kind);
    if (own && !of_server && !(of_server = open_current())) {
        report_failure(return_value);
        return;
    }
    engine_chdir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_TYPE_P(return_value) == IS_TRUE && of_server) {
        note_change(own ? &own->current : &of_server, return_value);
    }
}

static void add_state(void)
{
    php_scope_add_request_state(&kind);
}

static void close_directory(void)
{
    release(of_server);
    of_server = NULL;
}

#endif

static zif_handler engine_chroot;

/* php-fpm has no such function. */
static ZEND_NAMED_FUNCTION(wrap_chroot)
{
    if (php_scope_current_request) {
        zend_throw_error(NULL, "Cannot change the root directory that other requests use");
        RETURN_THROWS();
    }
    engine_chroot(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "chroot", wrap_chroot, &engine_chroot);
    php_scope_wrap(NULL, "chdir", wrap_chdir, &engine_chdir);
    return true;
}

const php_scope_feature php_scope_ext_standard_directory_feature = {
    .startup = wrap_functions,
    .first_use = add_state,
#ifndef ZTS
    .post_deactivate = close_directory,
#endif
};
