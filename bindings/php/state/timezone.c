/* What date_default_timezone_set() set. Without that, ext/date follows the shared ini value. */
#include "../engine/modules.h"
#include "inherit.h"

#include "ext/date/php_date.h"

static scope_key_t key;
static PHP_SCOPE_PER_THREAD char **live;
#define live PHP_SCOPE_THREAD_COPY(live)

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

void php_scope_inherit_timezone(scope_t *from)
{
    char *const *theirs = scope_peek(from, key);
    if (theirs && *theirs && !*live) {
        *live = estrdup(*theirs);
    }
}

static const char *probe_timezone(void)
{
    return php_scope_module("date")->globals_size == sizeof(zend_date_globals)
               ? NULL
               : "zend_date_globals";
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
    return php_scope_add_slot(&slot, &key);
}

static void find_timezone(void)
{
    live = &((zend_date_globals *)php_scope_module_globals(php_scope_module("date")))->timezone;
}

const php_scope_feature php_scope_timezone_feature = {
    .settings = {"scope.locale_timezone"},
    .probe = probe_timezone,
    .startup = register_timezone,
    .first_use = find_timezone,
};
