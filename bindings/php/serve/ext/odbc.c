/* What odbc_error() returns, and which connections odbc_connect() reuses and odbc_close_all()
 * closes: in a request, only its own. */
#include "../../engine/private/odbc.h"
#include "../request_state.h"

#include "zend_weakrefs.h"

typedef struct own_links {
    HashTable opened; /* objects, weakly; or the ids of resources */
#if PHP_SCOPE_ODBC_REUSES_LINKS
    HashTable reusable;
#endif
} own_links;

static zif_handler engine_connect;
static zif_handler engine_pconnect;
static zif_handler engine_close_all;

#if PHP_SCOPE_ODBC_REUSES_LINKS

static const engine_odbc_link *link_of(const zend_object *object)
{
    return (const engine_odbc_link *)((const char *)object - object->handlers->offset);
}

/* False if it has been closed. */
static bool find_link(zend_ulong key, zval *link)
{
    ZVAL_OBJ(link, zend_weakref_key_to_object(key));
    return link_of(Z_OBJ_P(link))->connection;
}

static void note_link(own_links *own, zval *link)
{
    if (Z_TYPE_P(link) == IS_OBJECT) {
        zend_weakrefs_hash_add(&own->opened, Z_OBJ_P(link), &EG(uninitialized_zval));
    }
}

/* Anew for each call: a link that is freed while another request runs stays in the table. */
static void offer_links(own_links *own)
{
    HashTable *reusable = &php_scope_odbc_globals()->links;
    zend_ulong key = 0;
    zval link;
    zend_hash_clean(reusable);
    ZEND_HASH_FOREACH_NUM_KEY (&own->opened, key) {
        const zend_string *name = find_link(key, &link) ? link_of(Z_OBJ(link))->name : NULL;
        if (name) {
            zend_hash_str_add(reusable, ZSTR_VAL(name), ZSTR_LEN(name), &link);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void start_tables(own_links *own)
{
    zend_hash_init(&own->opened, 0, NULL, NULL, false);
    zend_hash_init(&own->reusable, 0, NULL, NULL, false);
}

static void free_tables(own_links *own)
{
    php_scope_empty_weak_table(&own->opened);
    zend_hash_destroy(&own->opened);
    zend_hash_destroy(&own->reusable);
}

#else

static bool find_link(zend_ulong key, zval *link)
{
    zend_resource *resource = zend_hash_index_find_ptr(&EG(regular_list), key);
    ZVAL_RES(link, resource);
    return resource && resource->ptr;
}

static void note_link(own_links *own, zval *link)
{
    if (Z_TYPE_P(link) == IS_RESOURCE) {
        zend_hash_index_add_empty_element(&own->opened, Z_RES_HANDLE_P(link));
    }
}

static void offer_links(own_links *own)
{
    (void)own;
}

static void start_tables(own_links *own)
{
    zend_hash_init(&own->opened, 0, NULL, NULL, false);
}

static void free_tables(own_links *own)
{
    zend_hash_destroy(&own->opened);
}

#endif

static void copy(void *state, const void *origin)
{
    (void)origin;
    start_tables(state);
}

static void destroy(void *state)
{
    free_tables(state);
}

static const php_scope_request_state last_error = {.size = sizeof(engine_odbc_error)};
static const php_scope_request_state links = {
    .size = sizeof(own_links),
    .copy = copy,
    .destroy = destroy,
    .is_not_inherited = true,
};

static void connect_apart(INTERNAL_FUNCTION_PARAMETERS, zif_handler connect)
{
    own_links *own = php_scope_claim_state(&links);
    if (own) {
        offer_links(own);
    }
    connect(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (own) {
        note_link(own, return_value);
    }
}

static ZEND_NAMED_FUNCTION(wrap_connect)
{
    connect_apart(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_connect);
}

static ZEND_NAMED_FUNCTION(wrap_pconnect)
{
    connect_apart(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_pconnect);
}

static ZEND_NAMED_FUNCTION(wrap_close_all)
{
    own_links *own = php_scope_claim_state(&links);
    if (!own) {
        engine_close_all(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    ZEND_PARSE_PARAMETERS_NONE();
    zend_function *close = zend_hash_str_find_ptr(EG(function_table), ZEND_STRL("odbc_close"));
    zend_ulong key = 0;
    zval link;
    ZEND_HASH_FOREACH_NUM_KEY (&own->opened, key) {
        if (close && find_link(key, &link)) {
            zend_call_known_function(close, NULL, NULL, NULL, 1, &link, NULL);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void add_states(void)
{
    engine_odbc_globals *globals = php_scope_odbc_globals();
    php_scope_add_request_state(&last_error);
    PHP_SCOPE_MOVE_ALL(engine_odbc_error, globals->error);
    php_scope_watch(globals->error.state, sizeof(uint32_t));
    php_scope_add_request_state(&links);
#if PHP_SCOPE_ODBC_REUSES_LINKS
    PHP_SCOPE_MOVE(own_links, reusable, globals->links);
#endif
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "odbc_connect", wrap_connect, &engine_connect);
    php_scope_wrap(NULL, "odbc_pconnect", wrap_pconnect, &engine_pconnect);
    php_scope_wrap(NULL, "odbc_close_all", wrap_close_all, &engine_close_all);
    return true;
}

const php_scope_feature php_scope_ext_odbc_feature = {
    .module = "odbc",
    .probe = php_scope_probe_odbc,
    .startup = wrap_functions,
    .first_use = add_states,
};
