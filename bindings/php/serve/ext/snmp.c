/* How ext/snmp prints values and OIDs. Net-SNMP keeps three of the choices, for the whole process.
 */
#include "../../engine/private/snmp.h"
#include "../request_state.h"

typedef struct formats {
    int value_retrieval;
    int prints_enum_numbers;
    int prints_quickly;
    int oid_format;
} formats;

typedef struct store {
    int (*get)(int owner, int setting);
    int (*set)(int owner, int setting, int value);
} store;

/* From net-snmp/library/default_store.h. */
enum { OF_LIBRARY = 0, OID_OUTPUT_FORMAT = 4, PRINT_NUMERIC_ENUM = 8, QUICK_PRINT = 13 };

static store flags;
static store numbers;

static void copy(void *state, const void *origin)
{
    formats *own = state;
    if (!origin) {
        own->prints_enum_numbers = flags.get(OF_LIBRARY, PRINT_NUMERIC_ENUM);
        own->prints_quickly = flags.get(OF_LIBRARY, QUICK_PRINT);
        own->oid_format = numbers.get(OF_LIBRARY, OID_OUTPUT_FORMAT);
    }
}

static void swap_setting(const store *place, int setting, int *value)
{
    int old = place->get(OF_LIBRARY, setting);
    place->set(OF_LIBRARY, setting, *value);
    *value = old;
}

static void swap(void *state)
{
    formats *own = state;
    swap_setting(&flags, PRINT_NUMERIC_ENUM, &own->prints_enum_numbers);
    swap_setting(&flags, QUICK_PRINT, &own->prints_quickly);
    swap_setting(&numbers, OID_OUTPUT_FORMAT, &own->oid_format);
}

static const php_scope_request_state kind = {
    .size = sizeof(formats),
    .copy = copy,
    .park = swap,
    .unpark = swap,
};

#define SETTERS(X)                                                                                 \
    X(snmp_set_enum_print, kind)                                                                   \
    X(snmp_set_oid_numeric_print, kind)                                                            \
    X(snmp_set_oid_output_format, kind)                                                            \
    X(snmp_set_quick_print, kind)                                                                  \
    X(snmp_set_valueretrieval, kind)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static void add_state(void)
{
    engine_snmp_globals *globals = php_scope_module_globals(php_scope_module("snmp"));
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(formats, value_retrieval, globals->value_retrieval);
}

static const char *probe(void)
{
    const zend_module_entry *module = php_scope_module("snmp");
    bool has_all = php_scope_find_export(module, "netsnmp_ds_get_boolean", (void *)&flags.get) &&
                   php_scope_find_export(module, "netsnmp_ds_set_boolean", (void *)&flags.set) &&
                   php_scope_find_export(module, "netsnmp_ds_get_int", (void *)&numbers.get) &&
                   php_scope_find_export(module, "netsnmp_ds_set_int", (void *)&numbers.set);
    return has_all ? php_scope_probe_snmp() : "Net-SNMP";
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_snmp_feature = {
    .module = "snmp",
    .probe = probe,
    .startup = wrap_setters,
    .first_use = add_state,
};
