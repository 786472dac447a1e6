/* Rewrites the slots that the dynamic linker fills for imported functions. LD_PRELOAD would miss
 * the client libraries, as DL_LOAD() opens extensions with RTLD_DEEPBIND. */
#include "imports.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#if defined(__x86_64__) && defined(__LP64__)
#define IS_IMPORT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined(__aarch64__) && defined(__LP64__)
#define IS_IMPORT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#endif

#ifdef IS_IMPORT

typedef struct binary {
    uintptr_t base;
    unsigned where;
    const php_scope_import *const *tables;
    uintptr_t dynamic[DT_JMPREL + 1]; /* by tag */
    size_t relative_count;
    uintptr_t read_only_start; /* the pages that RELRO protects */
    uintptr_t read_only_end;
} binary;

static unsigned classify(const char *path)
{
    static const struct {
        const char *prefix;
        unsigned where;
    } names[] = {
        {"libphp", PHP_SCOPE_IN_PHP},           {"memcached.so", PHP_SCOPE_IN_PHP},
        {"mysqlnd.so", PHP_SCOPE_IN_PHP},       {"openssl.so", PHP_SCOPE_IN_PHP},
        {"pcntl.so", PHP_SCOPE_IN_PHP},         {"pdo_pgsql.so", PHP_SCOPE_IN_PHP},
        {"pgsql.so", PHP_SCOPE_IN_PHP},         {"redis.so", PHP_SCOPE_IN_PHP},
        {"sockets.so", PHP_SCOPE_IN_PHP},       {"libcurl", PHP_SCOPE_IN_CLIENTS},
        {"libmemcached", PHP_SCOPE_IN_CLIENTS}, {"libpq.", PHP_SCOPE_IN_CLIENTS},
        {"libsqlite3", PHP_SCOPE_IN_SQLITE},
    };
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        if (strncmp(name, names[i].prefix, strlen(names[i].prefix)) == 0) {
            return names[i].where;
        }
    }
    return 0;
}

static const php_scope_import *find_import(const binary *file, const char *name)
{
    for (const php_scope_import *const *table = file->tables; *table; table++) {
        for (const php_scope_import *import = *table; import->name; import++) {
            if (*import->name == *name && (import->where & file->where) &&
                strcmp(import->name, name) == 0) {
                return import;
            }
        }
    }
    return NULL;
}

static void fill_slot(const binary *file, uintptr_t slot, void (*hook)(void))
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = slot & ~(page_size - 1);
    bool is_read_only = slot >= file->read_only_start && page + page_size <= file->read_only_end;
    if (is_read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0) {
        return;
    }
    __atomic_store_n((void (**)(void))slot, hook, __ATOMIC_RELEASE);
    if (is_read_only) {
        mprotect((void *)page, page_size, PROT_READ);
    }
}

/* glibc relocates the addresses in a dynamic section, and musl does not. */
static const void *address_of(const binary *file, int tag)
{
    uintptr_t address = file->dynamic[tag];
    return (const void *)(address < file->base ? address + file->base : address);
}

static void rewrite_table(const binary *file, int table_tag, int size_tag, size_t first)
{
    const Elf64_Rela *relocations = address_of(file, table_tag);
    const Elf64_Sym *symbols = address_of(file, DT_SYMTAB);
    const char *names = address_of(file, DT_STRTAB);
    for (size_t i = first; i < file->dynamic[size_tag] / sizeof(*relocations); i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (IS_IMPORT(ELF64_R_TYPE(relocations[i].r_info)) && symbol->st_shndx == SHN_UNDEF) {
            const php_scope_import *import = find_import(file, names + symbol->st_name);
            if (import) {
                fill_slot(file, file->base + relocations[i].r_offset, import->hook);
            }
        }
    }
}

static void read_segment(binary *file, const Elf64_Phdr *segment)
{
    uintptr_t start = file->base + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO) {
        file->read_only_start = start;
        file->read_only_end = start + segment->p_memsz;
    } else if (segment->p_type == PT_DYNAMIC) {
        for (const Elf64_Dyn *entry = (const void *)start; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag <= DT_JMPREL) {
                file->dynamic[entry->d_tag] = entry->d_un.d_val;
            } else if (entry->d_tag == DT_RELACOUNT) {
                file->relative_count = entry->d_un.d_val;
            }
        }
    }
}

typedef struct walk {
    const php_scope_import *const *tables;
    bool is_past_program;
} walk;

static int rewrite_binary(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    walk *progress = argument;
    binary file = {
        .base = info->dlpi_addr,
        .where = progress->is_past_program ? classify(info->dlpi_name) : PHP_SCOPE_IN_PHP,
        .tables = progress->tables,
    };
    progress->is_past_program = true;
    for (int i = 0; file.where && i < info->dlpi_phnum; i++) {
        read_segment(&file, &info->dlpi_phdr[i]);
    }
    rewrite_table(&file, DT_JMPREL, DT_PLTRELSZ, 0);
    rewrite_table(&file, DT_RELA, DT_RELASZ, file.relative_count);
    return 0;
}

bool php_scope_can_rewrite_imports(void)
{
    return true;
}

void php_scope_rewrite_imports(const php_scope_import *const *tables)
{
    /* The slots, and threads that may still run, must never point into a library that is gone. */
    static const char inside = 0;
    Dl_info own;
    if (dladdr(&inside, &own) && dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) {
        dl_iterate_phdr(rewrite_binary, &(walk){.tables = tables});
    }
}

#else

bool php_scope_can_rewrite_imports(void)
{
    return false;
}

void php_scope_rewrite_imports(const php_scope_import *const *tables)
{
    (void)tables;
}

#endif
