/* Phar keeps the list of an archive's files until the script ends, even once the archive is closed.
 * A later request would get that list for another file of the same name, and uploads would pile up.
 */
#include "../../engine/private/phar.h"
#include "../request_state.h"

static PHP_SCOPE_PER_THREAD engine_phar_globals *globals;
static PHP_SCOPE_PER_THREAD uint32_t program_count;
#define globals PHP_SCOPE_THREAD_COPY(globals)
#define program_count PHP_SCOPE_THREAD_COPY(program_count)

static bool has_alias(const void *archive, const zend_string *path)
{
    const zend_string *alias = NULL;
    const void *named = NULL;
    ZEND_HASH_MAP_FOREACH_STR_KEY_PTR(&globals->aliases, alias, named)
    {
        if (named == archive && !zend_string_equals(alias, path)) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

/* Phar runs code only from an archive that has ".phar" in its name. */
static bool is_of_program(const void *archive, const zend_string *path)
{
    const char *name = strrchr(ZSTR_VAL(path), '/');
    return (strstr(name ? name : ZSTR_VAL(path), ".phar") || has_alias(archive, path)) &&
           VCWD_ACCESS(ZSTR_VAL(path), F_OK) == 0;
}

/* Some of these point into an archive without counting. */
static bool has_entry_objects(void)
{
    const zend_class_entry *class = php_scope_find_class("pharfileinfo");
    for (uint32_t handle = 1; class && handle < EG(objects_store).top; handle++) {
        const zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object) && instanceof_function(object->ce, class)) {
            return true;
        }
    }
    return false;
}

/* Counts the program's archives on its way. */
static zend_string *find_unused(void)
{
    zend_string *path = NULL;
    const void *archive = NULL;
    program_count = 0;
    ZEND_HASH_MAP_FOREACH_STR_KEY_PTR(&globals->archives, path, archive)
    {
        if (is_of_program(archive, path)) {
            program_count++;
        } else if (php_scope_is_archive_idle(archive)) {
            return path;
        }
    }
    ZEND_HASH_FOREACH_END();
    return NULL;
}

/* From the start each time: freeing an archive's metadata may run a destructor. */
static zend_never_inline void forget_unused(void)
{
    for (zend_string *path = NULL; (path = find_unused()) && !has_entry_objects();) {
        php_scope_forget_last_archive();
        zend_hash_del(&globals->archives, path);
    }
}

static void check_archives(void)
{
    if (UNEXPECTED(zend_hash_num_elements(&globals->archives) > program_count) &&
        HT_IS_INITIALIZED(&globals->archives)) {
        forget_unused();
    }
}

static void add_state(void)
{
    static const php_scope_request_state kind = {.between = check_archives};
    globals = php_scope_module_globals(php_scope_module("phar"));
    program_count = 0;
    php_scope_add_request_state(&kind);
}

const php_scope_feature php_scope_ext_phar_archives_feature = {
    .module = "phar",
    .probe = php_scope_probe_phar,
    .first_use = add_state,
};
