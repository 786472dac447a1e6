#include "opcache.h"

#include "../ini.h"

#include "SAPI.h"

/* How far past the last directive that an ini entry points to the rest may start. */
enum { SEARCHED_WORDS = 8 };
enum { SEARCHED_FLAGS = 15 };

/* It is the other flag that OnEnable() clears. Builds differ in what lies between the two. */
bool *php_scope_probe_opcache_flag(void)
{
    zend_ini_entry *entry = php_scope_ini_entry("opcache.enable");
    bool *flags = php_scope_ini_target(entry);
    bool kept[SEARCHED_FLAGS];
    memcpy(kept, flags, sizeof(kept));
    memset(flags, true, sizeof(kept));
    entry->on_modify(entry, ZSTR_CHAR('0'), entry->mh_arg1, entry->mh_arg2, entry->mh_arg3,
                     ZEND_INI_STAGE_RUNTIME);
    bool *found = memchr(flags + 1, false, sizeof(kept) - 1);
    memcpy(flags, kept, sizeof(kept));
    return found;
}

static bool is_key_length(int length)
{
    return length >= 0 && length < (int)sizeof(((engine_opcache_globals *)NULL)->directory_key);
}

/* accel_activate() has put the script's start there. */
engine_opcache_globals *php_scope_probe_opcache(void)
{
    const zend_ini_entry *last = php_scope_ini_entry("opcache.preload_user");
    for (int i = 1; last && i <= SEARCHED_WORDS; i++) {
        engine_opcache_globals *globals = (void *)((void **)php_scope_ini_target(last) + i);
        if (globals->request_time == (time_t)sapi_get_request_time() &&
            is_key_length(globals->include_path_key_length) &&
            is_key_length(globals->directory_key_length)) {
            return globals;
        }
    }
    return NULL;
}
