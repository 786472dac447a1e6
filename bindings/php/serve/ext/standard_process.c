/* What ext/standard's functions set for the whole process: the C locale and the umask. */
#include "standard_process.h"

#include "../request_state.h"

#include <locale.h>
#include <sys/stat.h>

typedef struct c_locale {
    char *name;
    zend_string *ctype_name;
} c_locale;

static void copy_locale(void *state, const void *origin)
{
    c_locale *own = state;
    own->name = pestrdup(origin ? own->name : setlocale(LC_ALL, NULL), true);
    if (own->ctype_name) {
        zend_string_addref(own->ctype_name);
    }
}

static void swap_locale(void *state)
{
    c_locale *own = state;
    char *wanted = own->name;
    if (strcmp(wanted, setlocale(LC_ALL, NULL)) != 0) {
        own->name = pestrdup(setlocale(LC_ALL, NULL), true);
        (void)setlocale(LC_ALL, wanted);
        zend_update_current_locale();
        pefree(wanted, true);
    }
}

static void destroy_locale(void *state)
{
    c_locale *own = state;
    pefree(own->name, true);
    php_scope_release_string(&own->ctype_name);
}

static void swap_umask(void *state)
{
    *(mode_t *)state = umask(*(mode_t *)state);
}

/* It can only be read by setting it. */
static void copy_umask(void *state, const void *origin)
{
    if (!origin) {
        *(mode_t *)state = umask(S_IRWXG | S_IRWXO);
        umask(*(mode_t *)state);
    }
}

static const php_scope_request_state locale = {
    .size = sizeof(c_locale),
    .copy = copy_locale,
    .park = swap_locale,
    .unpark = swap_locale,
    .destroy = destroy_locale,
};
static const php_scope_request_state mask = {
    .size = sizeof(mode_t),
    .copy = copy_umask,
    .park = swap_umask,
    .unpark = swap_umask,
};

#define SETTERS(X) X(setlocale, locale) X(umask, mask)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

void php_scope_claim_c_locale(void)
{
    php_scope_claim_state(&locale);
}

static void add_states(void)
{
    php_scope_add_request_state(&locale);
    PHP_SCOPE_MOVE(c_locale, ctype_name, BG(ctype_string));
    php_scope_add_request_state(&mask);
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_standard_process_feature = {
    .startup = wrap_setters,
    .first_use = add_states,
};
