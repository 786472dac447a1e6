/* A server that parses every query for itself spares PHP doing so again. */
#include "sapi.h"

#include "../../state/filter.h"
#include "../client/exchange.h"

/* Whether php_auto_globals_create_get() does what parse_str() does. A running script cannot change
 * the settings that decide it. */
static PHP_SCOPE_PER_THREAD bool parses_plainly;
#define parses_plainly PHP_SCOPE_THREAD_COPY(parses_plainly)

static void read_settings(void)
{
    const zend_ini_entry *translation = php_scope_ini_entry("mbstring.encoding_translation");
    parses_plainly = PG(variables_order) && strpbrk(PG(variables_order), "Gg") &&
                     !(translation && php_scope_is_on(translation->value));
}

/* The request must get PHP's warning about a limit. */
static bool may_pass_limits(const zend_string *query)
{
    zend_long length = (zend_long)ZSTR_LEN(query);
    return (length + 1) / 2 > PG(max_input_vars) ||
           (length > PG(max_input_nesting_level) && strpbrk(ZSTR_VAL(query), "[%"));
}

bool php_scope_adopt_parsed_query(const php_scope_request *request, zend_string *name)
{
    const zend_string *query = Z_STR_P(PHP_SCOPE_VARIABLE(request, QUERY_STRING));
    zend_array *parsed = parses_plainly && php_scope_filter_is_off() && !may_pass_limits(query)
                             ? php_scope_native.parsed_query(request->exchange, query)
                             : NULL;
    if (!parsed || (GC_FLAGS(parsed) & IS_ARRAY_IMMUTABLE)) {
        return false;
    }
    /* It replaces a new scope's immutable array. */
    zval *input = &PG(http_globals)[TRACK_VARS_GET];
    ZVAL_ARR(input, parsed);
    GC_ADDREF_EX(parsed, 2);
    zend_hash_update(&EG(symbol_table), name, input);
    return true;
}

const php_scope_feature php_scope_parsed_query_feature = {.first_use = read_settings};
