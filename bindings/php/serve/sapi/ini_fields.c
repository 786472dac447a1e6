/* Most settings are only parsed into a field, which a switch can swap without parsing again. */
#include "sapi.h"

static bool is_named(const zend_ini_entry *entry, const char *name)
{
    return strcmp(ZSTR_VAL(entry->name), name) == 0;
}

/* ext/session's handlers check the session's state, and then call one of the engine's. */
static bool is_plain_session_setting(const zend_ini_entry *entry)
{
    return entry->mh_arg2 && zend_string_starts_with_literal(entry->name, "session.");
}

static bool has_plain_handler(const zend_ini_entry *entry)
{
    return entry->on_modify == OnUpdateBool || entry->on_modify == OnUpdateLong ||
           entry->on_modify == OnUpdateLongGEZero || entry->on_modify == OnUpdateString ||
           entry->on_modify == OnUpdateStringUnempty;
}

php_scope_ini_field php_scope_find_ini_field(const zend_ini_entry *entry)
{
    if (sizeof(zend_long) != sizeof(uint64_t)) {
        return (php_scope_ini_field){0};
    }
    if (has_plain_handler(entry) || is_plain_session_setting(entry)) {
        bool is_flag =
            entry->on_modify == OnUpdateBool ||
            (!has_plain_handler(entry) && entry->displayer == zend_ini_boolean_displayer_cb);
        return (php_scope_ini_field){php_scope_ini_target(entry), is_flag};
    }
    if (is_named(entry, "display_errors")) {
        return (php_scope_ini_field){&PG(display_errors), true};
    }
    if (is_named(entry, "precision")) {
        return (php_scope_ini_field){&EG(precision), false};
    }
    return (php_scope_ini_field){
        is_named(entry, "serialize_precision") ? &PG(serialize_precision) : NULL, false};
}
