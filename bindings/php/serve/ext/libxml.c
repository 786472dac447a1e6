/* ext/libxml's errors, stream context and entity loader, and libxml2's own last error. */
#include "libxml.h"

#include "../../engine/private/libxml.h"
#include "../aside.h"
#include "../request_state.h"

typedef struct collected_errors {
    zend_llist *list;
    void *handler;
} collected_errors;

/* If the server collects errors, so do its requests. */
static void copy_errors(void *state, const void *origin)
{
    const zend_llist *theirs = ((const collected_errors *)origin)->list;
    zend_llist *own = emalloc(sizeof(*own));
    zend_llist_init(own, theirs->size, theirs->dtor, false);
    ((collected_errors *)state)->list = own;
}

static void destroy_errors(void *state)
{
    zend_llist *list = ((collected_errors *)state)->list;
    zend_llist_destroy(list);
    efree(list);
}

static void destroy_last_error(void *state)
{
    php_scope_libxml2.reset_error(state);
}

static void copy_loader(void *state, const void *origin)
{
    (void)origin;
    php_scope_addref_entity_loader(state);
}

static void destroy_loader(void *state)
{
    php_scope_release_entity_loader(state);
}

static const php_scope_request_state errors = {
    .size = sizeof(collected_errors),
    .copy = copy_errors,
    .destroy = destroy_errors,
};
static const php_scope_request_state last_error = {
    .size = sizeof(engine_xml_error),
    .destroy = destroy_last_error,
};
static const php_scope_request_state context = {
    .size = sizeof(zval),
    .copy = php_scope_copy_zval_state,
    .destroy = php_scope_destroy_zval_state,
};
static const php_scope_request_state loader = {
    .size = sizeof(engine_entity_loader),
    .copy = copy_loader,
    .destroy = destroy_loader,
    .ends_with_request = true,
};
static const php_scope_request_state message = {
    .size = sizeof(smart_str),
    .destroy = php_scope_destroy_string_state,
};
static const php_scope_request_state loader_switch = {.size = sizeof(bool)};

#define SETTERS(X)                                                                                 \
    X(libxml_disable_entity_loader, loader_switch)                                                 \
    X(libxml_set_external_entity_loader, loader)                                                   \
    X(libxml_set_streams_context, context)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

void php_scope_claim_xml_loading(void)
{
    php_scope_claim_state(&context);
    php_scope_claim_state(&loader_switch);
}

/* PHP_LIBXML_SANITIZE_GLOBALS() and the ways to save a document change these for one call. */
static void add_parser_defaults(void)
{
    static const char *const getters[] = {
        "__xmlDoValidityCheckingDefaultValue", "__xmlKeepBlanksDefaultValue",
        "__xmlLineNumbersDefaultValue",        "__xmlLoadExtDtdDefaultValue",
        "__xmlPedanticParserDefaultValue",     "__xmlSaveNoEmptyTags",
        "__xmlSubstituteEntitiesDefaultValue",
    };
    for (size_t i = 0; i < sizeof(getters) / sizeof(getters[0]); i++) {
        int *(*address)(void) = NULL;
        if (php_scope_find_export(php_scope_module("libxml"), getters[i], (void *)&address)) {
            PHP_SCOPE_CALLBACK_GLOBAL(*address());
        }
    }
}

static void add_states(void)
{
    engine_libxml_globals *globals = php_scope_module_globals(php_scope_module("libxml"));
    php_scope_add_request_state(&errors);
    PHP_SCOPE_MOVE(collected_errors, list, globals->error_list);
    PHP_SCOPE_MOVE(collected_errors, handler, *php_scope_libxml2.error_handler());
    PHP_SCOPE_WATCH(globals->error_list);

    engine_xml_error *error = php_scope_libxml2.last_error();
    php_scope_add_request_state(&last_error);
    PHP_SCOPE_MOVE_ALL(engine_xml_error, *error);
    PHP_SCOPE_WATCH(error->code);

    php_scope_add_request_state(&context);
    PHP_SCOPE_MOVE_ALL(zval, globals->stream_context);
    php_scope_add_request_state(&loader);
    PHP_SCOPE_MOVE_ALL(engine_entity_loader, globals->loader);
    php_scope_add_request_state(&loader_switch);
    PHP_SCOPE_MOVE_ALL(bool, globals->loader_is_disabled);

    /* php_libxml_internal_error_handler() calls the error handler before it empties this. */
    php_scope_add_request_state(&message);
    PHP_SCOPE_MOVE_ALL(smart_str, globals->error_buffer);
    PHP_SCOPE_WATCH(globals->error_buffer.s);
    add_parser_defaults();
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_libxml_feature = {
    .module = "libxml",
    .probe = php_scope_probe_libxml,
    .startup = wrap_setters,
    .first_use = add_states,
};
