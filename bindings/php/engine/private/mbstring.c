#include "mbstring.h"

#include "../ini.h"
#include "../modules.h"

static void (*free_groups)(void *groups, int free_itself);

static const zend_ini_entry *regex_entry(void)
{
    return php_scope_ini_entry("mbstring.regex_stack_limit");
}

const char *php_scope_probe_mbstring(void)
{
    if (!php_scope_ini_is_at(php_scope_ini_entry("mbstring.strict_detection"),
                             offsetof(engine_mb_encodings, is_strict))) {
        return "zend_mbstring_globals";
    }
    size_t limit = sizeof(engine_mb_encodings) + offsetof(engine_mb_regex_globals, stack_limit);
    bool matches =
        !regex_entry() || (php_scope_ini_is_at(regex_entry(), limit) &&
                           php_scope_find_export(php_scope_module("mbstring"), "onig_region_free",
                                                 (void *)&free_groups));
    return matches ? NULL : "zend_mb_regex_globals";
}

engine_mbstring_globals php_scope_mbstring_globals(void)
{
    engine_mb_encodings *encodings = php_scope_module_globals(php_scope_module("mbstring"));
    engine_mb_regex_globals *regex = (engine_mb_regex_globals *)(encodings + 1);
    return regex_entry() ? (engine_mbstring_globals){encodings, regex, (void *)(regex + 1)}
                         : (engine_mbstring_globals){encodings, NULL, (void *)regex};
}

void php_scope_free_mb_converter(engine_mb_converter *converter)
{
#if PHP_VERSION_ID < 80300
    void (*free_filter)(void *filter) = NULL;
    if (converter->filter &&
        php_scope_find_export(php_scope_module("mbstring"), "mbfl_buffer_converter_delete",
                              (void *)&free_filter)) {
        free_filter(converter->filter);
    }
#else
    (void)converter;
#endif
}

void php_scope_free_mb_regex(engine_mb_regex *regex)
{
    zval_ptr_dtor(&regex->search.subject);
    if (regex->search.groups) {
        free_groups(regex->search.groups, true);
    }
    zend_hash_destroy(&regex->compiled);
    efree(regex);
}
