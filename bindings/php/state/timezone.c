/* What date_default_timezone_set() set. Without that, ext/date follows the shared ini value. */
#include "../binding.h"

#include "ext/date/php_date.h"

ZEND_TLS char **live;

static void swap_timezone(void *out, void *in, void *context)
{
    (void)context;
    char **timezone = live;
    *(char **)out = *timezone;
    *timezone = *(char **)in;
}

static void destroy_timezone(void *state, void *context)
{
    (void)context;
    if (*(char **)state) {
        efree(*(char **)state);
    }
}

static bool register_timezone(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "timezone",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = sizeof(char *),
        .swap = swap_timezone,
        .destroy = destroy_timezone,
    };
    if (php_scope_module("date")->globals_size != sizeof(zend_date_globals)) {
        return php_scope_refuse("zend_date_globals");
    }
    scope_key_t key = 0;
    return php_scope_registered(php_scope.register_slot(&slot, &key));
}

static void find_timezone(void)
{
    live = &((zend_date_globals *)php_scope_module_globals(php_scope_module("date")))->timezone;
}

const php_scope_part php_scope_timezone_part = {
    .settings = {"scope.locale_timezone"},
    .startup = register_timezone,
    .first_scope = find_timezone,
};
