/* What ldap_set_option() sets when it is given no connection, such as a client certificate.
 * OpenLDAP keeps that for the whole process, with the TLS context that it has made from it. */
#include "../request_state.h"

#include <sys/time.h>

typedef enum option_type { NUMBER, FLAG, DURATION, TEXT, CONTEXT } option_type;

typedef struct option {
    int id;
    option_type type;
} option;

/* From ldap.h. */
enum { HOST_NAME = 0x30, URI = 0x5006, TLS_CONTEXT = 0x6001, LAST_TLS_OPTION = 0x60ff };

static const option options[] = {
    {TLS_CONTEXT, CONTEXT}, {URI, TEXT}, {0x0002, NUMBER}, /* DEREF */
    {0x0003, NUMBER},                                      /* SIZELIMIT */
    {0x0004, NUMBER},                                      /* TIMELIMIT */
    {0x0008, FLAG},                                        /* REFERRALS */
    {0x0009, FLAG},                                        /* RESTART */
    {0x0011, NUMBER},                                      /* PROTOCOL_VERSION */
    {0x5001, NUMBER},                                      /* DEBUG_LEVEL */
    {0x5002, DURATION},                                    /* TIMEOUT */
    {0x5005, DURATION},                                    /* NETWORK_TIMEOUT */
    {0x6002, TEXT},                                        /* X_TLS_CACERTFILE */
    {0x6003, TEXT},                                        /* X_TLS_CACERTDIR */
    {0x6004, TEXT},                                        /* X_TLS_CERTFILE */
    {0x6005, TEXT},                                        /* X_TLS_KEYFILE */
    {0x6006, NUMBER},                                      /* X_TLS_REQUIRE_CERT */
    {0x6007, NUMBER},                                      /* X_TLS_PROTOCOL_MIN */
    {0x6008, TEXT},                                        /* X_TLS_CIPHER_SUITE */
    {0x6009, TEXT},                                        /* X_TLS_RANDOM_FILE */
    {0x600b, NUMBER},                                      /* X_TLS_CRLCHECK */
    {0x600e, TEXT},                                        /* X_TLS_DHFILE */
    {0x6010, TEXT},                                        /* X_TLS_CRLFILE */
    {0x601b, NUMBER},                                      /* X_TLS_PROTOCOL_MAX */
    {0x6300, NUMBER},                                      /* X_KEEPALIVE_IDLE */
    {0x6301, NUMBER},                                      /* X_KEEPALIVE_PROBES */
    {0x6302, NUMBER},                                      /* X_KEEPALIVE_INTERVAL */
};

enum { OPTION_COUNT = sizeof(options) / sizeof(options[0]) };

/* As ldap_get_option() gives it. */
typedef union value {
    int number;
    void *pointer;
} value;

/* While its request is current, it has the server's values. */
typedef struct own_options {
    bool is_set[OPTION_COUNT];
    value values[OPTION_COUNT];
} own_options;

static struct {
    int (*get)(void *link, int id, void *result);
    int (*set)(void *link, int id, const void *wanted);
    void (*free_memory)(void *memory);
    void (*release_context)(void *context); /* NULL if it has no TLS */
} libldap;

static zif_handler engine_set_option;

static value read_option(const option *which)
{
    value result = {.pointer = NULL};
    libldap.get(NULL, which->id, &result);
    return result;
}

static void write_option(const option *which, value wanted)
{
    static const struct timeval unlimited = {.tv_sec = -1};
    const void *argument = wanted.pointer;
    if (which->type == NUMBER || which->type == FLAG) {
        argument = which->type == NUMBER || wanted.number ? &wanted.number : NULL;
    } else if (which->type == DURATION && !argument) {
        argument = &unlimited;
    }
    libldap.set(NULL, which->id, argument);
}

static void release(const option *which, value held)
{
    if (which->type != NUMBER && which->type != FLAG && held.pointer) {
        (which->type == CONTEXT ? libldap.release_context : libldap.free_memory)(held.pointer);
    }
}

/* Puts `wanted` in force, and returns what was. */
static value exchange(const option *which, value wanted)
{
    value old = read_option(which);
    write_option(which, wanted);
    return old;
}

/* Only the library can copy a value. */
static void copy(void *state, const void *origin)
{
    own_options *own = state;
    for (size_t i = 0; origin && i < OPTION_COUNT; i++) {
        if (own->is_set[i]) {
            value of_server = exchange(&options[i], own->values[i]);
            own->values[i] = exchange(&options[i], of_server);
            release(&options[i], of_server);
        }
    }
}

static void swap(void *state)
{
    own_options *own = state;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (own->is_set[i]) {
            value wanted = own->values[i];
            own->values[i] = exchange(&options[i], wanted);
            release(&options[i], wanted);
        }
    }
}

static void destroy(void *state)
{
    const own_options *own = state;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        release(&options[i], own->values[i]);
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(own_options),
    .copy = copy,
    .park = swap,
    .unpark = swap,
    .destroy = destroy,
};

static void claim_option(zend_long id)
{
    own_options *own = php_scope_claim_state(&kind);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (options[i].id == id && !own->is_set[i]) {
            own->is_set[i] = true;
            own->values[i] = read_option(&options[i]);
        }
    }
}

static ZEND_NAMED_FUNCTION(wrap_set_option)
{
    if (php_scope_current_request && ZEND_NUM_ARGS() > 1 &&
        Z_TYPE_P(ZEND_CALL_ARG(execute_data, 1)) == IS_NULL) {
        zval *given = ZEND_CALL_ARG(execute_data, 2);
        zend_long id = Z_TYPE_P(given) <= IS_STRING ? zval_get_long(given) : 0;
        claim_option(id == HOST_NAME ? URI : id);
        if (id > TLS_CONTEXT && id <= LAST_TLS_OPTION && libldap.release_context) {
            /* The next connection makes one, from the options of that moment. */
            claim_option(TLS_CONTEXT);
            libldap.set(NULL, TLS_CONTEXT, NULL);
        }
    }
    engine_set_option(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static void add_state(void)
{
    php_scope_add_request_state(&kind);
}

static const char *find_libldap(void)
{
    const zend_module_entry *module = php_scope_module("ldap");
    php_scope_find_export(module, "ldap_pvt_tls_ctx_free", (void *)&libldap.release_context);
    bool has_all = php_scope_find_export(module, "ldap_get_option", (void *)&libldap.get) &&
                   php_scope_find_export(module, "ldap_set_option", (void *)&libldap.set) &&
                   php_scope_find_export(module, "ldap_memfree", (void *)&libldap.free_memory);
    return has_all ? NULL : "libldap";
}

static bool wrap_setter(void)
{
    php_scope_wrap(NULL, "ldap_set_option", wrap_set_option, &engine_set_option);
    return true;
}

const php_scope_feature php_scope_ext_ldap_feature = {
    .module = "ldap",
    .probe = find_libldap,
    .startup = wrap_setter,
    .first_use = add_state,
};
