/* ext/libxml's errors, stream context and entity loader, and libxml2's own last error. */
#include "hidden.h"

/* Its header needs libxml2's, which a machine that builds extensions may lack. */
typedef struct entity_loader {
#if PHP_VERSION_ID < 80300
    zval callback;
    zend_fcall_info fci;
#endif
    zend_fcall_info_cache fcc;
} entity_loader;

typedef struct libxml_globals {
    zval stream_context;
    smart_str error_buffer;
    zend_llist *error_list;
    entity_loader loader;
    bool loader_is_disabled;
} libxml_globals;

/* xmlError */
typedef struct xml_error {
    int domain;
    int code;
    char *message;
    int level;
    char *file;
    int line;
    char *strings[3];
    int numbers[2];
    void *context;
    void *node;
} xml_error;

static struct {
    xml_error *(*last_error)(void);
    void **(*error_handler)(void);
    void (*reset_error)(void *error);
} libxml2;

#define SETTERS(X)                                                                                 \
    X(libxml_disable_entity_loader, PHP_SCOPE_PIECE(XML_LOADER_SWITCH))                            \
    X(libxml_set_external_entity_loader, PHP_SCOPE_PIECE(XML_LOADER))                              \
    X(libxml_set_streams_context, PHP_SCOPE_PIECE(XML_CONTEXT))
SETTERS(PHP_SCOPE_DEFINE_SETTER)

/* If the server collects errors, so do its requests. */
static void separate_errors(void *state)
{
    const zend_llist *theirs = *(zend_llist **)state;
    zend_llist *own = emalloc(sizeof(*own));
    zend_llist_init(own, theirs->size, theirs->dtor, false);
    *(zend_llist **)state = own;
}

static void keep_handler(void *state)
{
    (void)state;
}

static void release_errors(void *state)
{
    zend_llist_destroy(*(zend_llist **)state);
    efree(*(zend_llist **)state);
}

static void separate_loader(void *state)
{
    entity_loader *loader = state;
#if PHP_VERSION_ID < 80300
    Z_TRY_ADDREF(loader->callback);
#else
    if (ZEND_FCC_INITIALIZED(loader->fcc)) {
        zend_fcall_info_cache theirs = loader->fcc;
        /* Otherwise both would free it. */
        if (theirs.function_handler->common.fn_flags & ZEND_ACC_CALL_VIA_TRAMPOLINE) {
            loader->fcc.function_handler = emalloc(sizeof(zend_function));
            *loader->fcc.function_handler = *theirs.function_handler;
            zend_string_addref(theirs.function_handler->common.function_name);
        }
        zend_fcc_addref(&loader->fcc);
    }
#endif
}

static void release_loader(void *state)
{
    entity_loader old = *(entity_loader *)state;
    *(entity_loader *)state = (entity_loader){0};
#if PHP_VERSION_ID < 80300
    ZVAL_NULL(&((entity_loader *)state)->callback);
    zval_ptr_dtor(&old.callback);
#else
    if (ZEND_FCC_INITIALIZED(old.fcc)) {
        zend_fcc_dtor(&old.fcc);
    }
#endif
}

static void describe_pieces(void)
{
    libxml_globals *globals = php_scope_module_globals(php_scope_module("libxml"));
    xml_error *last_error = libxml2.last_error();
    PHP_SCOPE_DESCRIBE(XML_ERRORS, PHP_SCOPE_POINTER(globals->error_list),
                       .separate = separate_errors, .release = release_errors);
    PHP_SCOPE_DESCRIBE(XML_ERROR_HANDLER, PHP_SCOPE_POINTER(*libxml2.error_handler()),
                       .separate = keep_handler);
    PHP_SCOPE_DESCRIBE(XML_LAST_ERROR, PHP_SCOPE_FIELD(*last_error),
                       .release = libxml2.reset_error);
    PHP_SCOPE_DESCRIBE(XML_CONTEXT, PHP_SCOPE_FIELD(globals->stream_context),
                       .separate = php_scope_separate_value, .release = php_scope_release_value);
    PHP_SCOPE_DESCRIBE(XML_LOADER, PHP_SCOPE_FIELD(globals->loader), .separate = separate_loader,
                       .release = release_loader, .ends_with_request = true);
    PHP_SCOPE_DESCRIBE(XML_LOADER_SWITCH, PHP_SCOPE_FIELD(globals->loader_is_disabled));
    php_scope_watched.xml_errors = (void *const *)&globals->error_list;
    php_scope_watched.xml_last_error = &last_error->code;
}

static bool wrap_setters(void)
{
    const zend_module_entry *module = php_scope_module("libxml");
    if (module->globals_size != sizeof(libxml_globals)) {
        return php_scope_refuse("zend_libxml_globals");
    }
    if (!php_scope_find_export(module, "__xmlLastError", (void *)&libxml2.last_error) ||
        !php_scope_find_export(module, "__xmlStructuredError", (void *)&libxml2.error_handler) ||
        !php_scope_find_export(module, "xmlResetError", (void *)&libxml2.reset_error)) {
        return php_scope_refuse("libxml2's error state");
    }
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_hidden_libxml_feature = {
    .module = "libxml",
    .startup = wrap_setters,
    .first_use = describe_pieces,
};
