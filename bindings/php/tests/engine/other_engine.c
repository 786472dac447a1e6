/* Loaded before the scope extension, makes the structure that $OTHER_ENGINE names look as it might
 * in a PHP that the extension was not built for. */
#include "../module.h"

#include "zend_closures.h"
#include "zend_fibers.h"
#include "zend_generators.h"

static zend_object *(*engine_create)(zend_class_entry *ce);

static zend_object *create_larger(zend_class_entry *ce)
{
    zend_object *object = engine_create(ce);
    return erealloc(object, zend_mem_block_size(object) + 256);
}

static void enlarge_objects(zend_class_entry *ce)
{
    engine_create = ce->create_object;
    ce->create_object = create_larger;
}

static void enlarge_globals(const char *name)
{
    zend_module_entry *module = zend_hash_str_find_ptr(&module_registry, name, strlen(name));
    module->globals_size += sizeof(void *);
}

static zend_ini_entry *ini_entry(const char *name)
{
    return zend_hash_str_find_ptr(EG(ini_directives), name, strlen(name));
}

static ZEND_NAMED_FUNCTION(return_zero)
{
    (void)execute_data;
    RETURN_LONG(0);
}

/* For what only serve() needs: `structure` is a function that reads it, or a setting inside it. */
static void change_by_name(const char *structure)
{
    zend_function *reader =
        zend_hash_str_find_ptr(CG(function_table), structure, strlen(structure));
    zend_ini_entry *entry = ini_entry(structure);
    if (reader) {
        reader->internal_function.handler = return_zero;
    } else if (entry) {
        entry->mh_arg1 = (char *)entry->mh_arg1 + sizeof(void *);
    } else if (zend_hash_str_exists(&module_registry, structure, strlen(structure))) {
        enlarge_globals(structure);
    }
}

static bool change(const char *structure)
{
    if (!structure) {
        return true;
    }
    if (strcmp(structure, "zend_fiber") == 0) {
        enlarge_objects(zend_ce_fiber);
    } else if (strcmp(structure, "zend_generator") == 0) {
        enlarge_objects(zend_ce_generator);
    } else if (strcmp(structure, "zend_closure") == 0) {
        enlarge_objects(zend_ce_closure);
    } else if (strcmp(structure, "zend_date_globals") == 0) {
        enlarge_globals("date");
    } else if (strcmp(structure, "zend_filter_globals") == 0) {
        zend_ini_entry *entry = ini_entry("filter.default");
        entry->mh_arg1 = (char *)entry->mh_arg1 + sizeof(void *);
    } else if (strcmp(structure, "intl.default_locale") == 0) {
        ini_entry("intl.default_locale")->on_modify = NULL;
    } else {
        change_by_name(structure);
    }
    return true;
}

TEST_MODULE(other_engine, NULL, change(getenv("OTHER_ENGINE")),
            ZEND_MOD_OPTIONAL("intl") ZEND_MOD_OPTIONAL("mbstring") ZEND_MOD_OPTIONAL("pgsql")
                ZEND_MOD_OPTIONAL("posix") ZEND_MOD_OPTIONAL("sockets"))
