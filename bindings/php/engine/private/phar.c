#include "phar.h"

#include "../modules.h"

typedef struct last_globals {
    zif_handler stat;
    engine_phar_directory directory;
    struct {
        char *text;
        uint32_t length;
    } key_name_and_alias[3];
    void *last_archive;
    HashTable mime_types;
} last_globals;

typedef struct archive_middle {
    HashTable tables[3];
    uint32_t flags_and_times[3];
    void *streams[2];
    int references;
} archive_middle;

/* The names and offsets before the middle differ between versions. */
enum { FIRST_WORD = 4, LAST_WORD = 12 };

static bool is_table(const HashTable *table)
{
    return GC_REFCOUNT(table) == 1 && GC_TYPE_INFO(table) == GC_ARRAY;
}

bool php_scope_is_archive_idle(const void *archive)
{
    for (size_t word = FIRST_WORD; word <= LAST_WORD; word++) {
        const archive_middle *middle =
            (const void *)((const char *)archive + word * sizeof(void *));
        if (is_table(&middle->tables[0]) && is_table(&middle->tables[1]) &&
            is_table(&middle->tables[2])) {
            return middle->references == 0;
        }
    }
    return false;
}

static last_globals *find_last_globals(const zend_module_entry *module)
{
    return (last_globals *)((char *)php_scope_module_globals(module) + module->globals_size) - 1;
}

engine_phar_directory *php_scope_phar_directory(void)
{
    return &find_last_globals(php_scope_module("phar"))->directory;
}

void php_scope_forget_last_archive(void)
{
    find_last_globals(php_scope_module("phar"))->last_archive = NULL;
}

const char *php_scope_probe_phar(void)
{
    const zend_module_entry *module = php_scope_module("phar");
    const last_globals *last = find_last_globals(module);
    const HashTable *types = &last->mime_types;
    bool matches = module->globals_size > sizeof(engine_phar_globals) + sizeof(last_globals) &&
                   GC_REFCOUNT(types) == 1 && GC_TYPE(types) == IS_ARRAY &&
                   zend_hash_str_exists(types, ZEND_STRL("phps")) && last->stat &&
                   !last->directory.path;
    return matches ? NULL : "zend_phar_globals";
}
