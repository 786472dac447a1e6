/* gettext's current domain, and the folder and character set that are bound to each domain. The C
 * library keeps them, for the whole process. */
#include "../request_state.h"
#include "standard_environment.h"

/* While its request is current, it has the server's values. */
typedef struct binding {
    struct binding *next;
    char *domain;
    char *folder;
    char *charset;
} binding;

typedef struct domains {
    char *current;
    binding *bindings;
} domains;

/* Given NULL for the value, each returns the one in force. */
static struct {
    char *(*choose)(const char *domain);
    char *(*bind_folder)(const char *domain, const char *folder);
    char *(*bind_charset)(const char *domain, const char *charset);
} libintl;

/* A character set cannot be unbound, but an empty one stands for the locale's. */
static char *copy_text(const char *text)
{
    return pestrdup(text ? text : "", true);
}

static void add_binding(domains *own, const char *domain, const char *folder, const char *charset)
{
    binding *added = pemalloc(sizeof(*added), true);
    *added = (binding){own->bindings, copy_text(domain), copy_text(folder), copy_text(charset)};
    own->bindings = added;
}

static void copy(void *state, const void *origin)
{
    const domains *theirs = origin;
    domains *own = state;
    *own = (domains){copy_text(theirs ? theirs->current : libintl.choose(NULL)), NULL};
    for (const binding *next = theirs ? theirs->bindings : NULL; next; next = next->next) {
        add_binding(own, next->domain, next->folder, next->charset);
    }
}

static void swap_bound(char *(*bind)(const char *, const char *), const char *domain, char **value)
{
    char *old = copy_text(bind(domain, NULL));
    if (strcmp(old, *value) != 0) {
        bind(domain, *value);
    }
    pefree(*value, true);
    *value = old;
}

/* textdomain() also empties the cache of translations, whose keys leave out LANGUAGE. */
static void swap(void *state)
{
    domains *own = state;
    for (binding *next = own->bindings; next; next = next->next) {
        swap_bound(libintl.bind_folder, next->domain, &next->folder);
        swap_bound(libintl.bind_charset, next->domain, &next->charset);
    }
    char *old = copy_text(libintl.choose(NULL));
    libintl.choose(own->current);
    pefree(own->current, true);
    own->current = old;
}

static void destroy(void *state)
{
    domains *own = state;
    for (binding *next = NULL; (next = own->bindings);) {
        own->bindings = next->next;
        pefree(next->domain, true);
        pefree(next->folder, true);
        pefree(next->charset, true);
        pefree(next, true);
    }
    pefree(own->current, true);
}

static const php_scope_request_state kind = {
    .size = sizeof(domains),
    .copy = copy,
    .park = swap,
    .unpark = swap,
    .destroy = destroy,
};

static void claim_binding(domains *own, const char *domain)
{
    for (const binding *next = own->bindings; next; next = next->next) {
        if (strcmp(next->domain, domain) == 0) {
            return;
        }
    }
    add_binding(own, domain, libintl.bind_folder(domain, NULL), libintl.bind_charset(domain, NULL));
}

static void bind_with(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    domains *own = php_scope_claim_state(&kind);
    zend_string *domain = NULL;
    if (own && ZEND_NUM_ARGS() && zend_parse_parameters(1, "S", &domain) != SUCCESS) {
        RETURN_THROWS();
    }
    if (domain && ZSTR_VAL(domain)[0]) {
        claim_binding(own, ZSTR_VAL(domain));
    }
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_TYPE_P(return_value) == IS_STRING && !Z_STRLEN_P(return_value)) {
        zval_ptr_dtor(return_value);
        RETURN_FALSE;
    }
}

static void translate_with(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    php_scope_claim_state(&kind);
    php_scope_call_in_environment(INTERNAL_FUNCTION_PARAM_PASSTHRU, function);
}

#define FUNCTIONS(X)                                                                               \
    X(bindtextdomain, bind_with)                                                                   \
    X(bind_textdomain_codeset, bind_with)                                                          \
    X(textdomain, translate_with)                                                                  \
    X(_, translate_with)                                                                           \
    X(gettext, translate_with)                                                                     \
    X(dgettext, translate_with)                                                                    \
    X(dcgettext, translate_with)                                                                   \
    X(ngettext, translate_with)                                                                    \
    X(dngettext, translate_with)                                                                   \
    X(dcngettext, translate_with)
#define DEFINE_WRAPPER(name, call)                                                                 \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        call(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_##name);                                     \
    }
FUNCTIONS(DEFINE_WRAPPER)

static void add_state(void)
{
    php_scope_add_request_state(&kind);
}

static const char *find_libintl(void)
{
    const zend_module_entry *module = php_scope_module("gettext");
    bool has_all =
        php_scope_find_export(module, "textdomain", (void *)&libintl.choose) &&
        php_scope_find_export(module, "bindtextdomain", (void *)&libintl.bind_folder) &&
        php_scope_find_export(module, "bind_textdomain_codeset", (void *)&libintl.bind_charset);
    return has_all ? NULL : "libintl";
}

static bool wrap_functions(void)
{
    FUNCTIONS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_gettext_feature = {
    .module = "gettext",
    .probe = find_libintl,
    .startup = wrap_functions,
    .first_use = add_state,
};
