/* A library's thread, such as a resolver, may be inside getenv() at any moment, and takes no lock.
 * So nothing that `environ` has pointed to goes back to malloc() while the script runs. It is used
 * again, but only as the same kind of thing, with a terminator that is never overwritten. */
#include "environment.h"

enum { SMALLEST_SIZE_LOG = 5, SIZE_CLASSES = 64 };

typedef struct block {
    struct block *next_spare;
    uint32_t references;
    uint32_t size_log;
    char *content[]; /* characters, or pointers to them */
} block;

typedef struct spares {
    block *by_size[SIZE_CLASSES];
} spares;

static PHP_SCOPE_PER_THREAD spares spare_strings;
static PHP_SCOPE_PER_THREAD spares spare_lists;
#define spare_strings PHP_SCOPE_THREAD_COPY(spare_strings)
#define spare_lists PHP_SCOPE_THREAD_COPY(spare_lists)

static block *block_of(void *content)
{
    return (block *)((char *)content - offsetof(block, content));
}

static void *take(spares *from, size_t size)
{
    uint32_t size_log = SMALLEST_SIZE_LOG;
    while (((size_t)1 << size_log) < size) {
        size_log++;
    }
    block *taken = from->by_size[size_log];
    if (taken) {
        from->by_size[size_log] = taken->next_spare;
    } else {
        taken = pecalloc(1, sizeof(block) + ((size_t)1 << size_log), true);
    }
    *taken = (block){.references = 1, .size_log = size_log};
    return (void *)taken->content;
}

static bool give_back(spares *to, void *content)
{
    block *given = block_of(content);
    if (--given->references) {
        return false;
    }
    given->next_spare = to->by_size[given->size_log];
    to->by_size[given->size_log] = given;
    return true;
}

static char *copy_string(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(take(&spare_strings, size), text, size);
}

static size_t count_of(char *const *variables)
{
    size_t count = 0;
    while (variables && variables[count]) {
        count++;
    }
    return count;
}

/* setenv() and unsetenv() write to the list that `environ` points to. So a copy, in the second half
 * of its block, says which strings are held. */
static char **held_strings(php_scope_environment environment)
{
    return environment +
           ((size_t)1 << block_of((void *)environment)->size_log) / sizeof(char *) / 2;
}

static php_scope_environment new_list(size_t count)
{
    return (char **)take(&spare_lists, 2 * (count + 1) * sizeof(char *));
}

static void put(php_scope_environment environment, size_t index, char *string)
{
    environment[index] = held_strings(environment)[index] = string;
}

php_scope_environment php_scope_environment_of(char *const *variables)
{
    size_t count = count_of(variables);
    php_scope_environment environment = new_list(count);
    for (size_t i = 0; i < count; i++) {
        put(environment, i, copy_string(variables[i]));
    }
    put(environment, count, NULL);
    return environment;
}

php_scope_environment php_scope_environment_borrowing(char *const *variables)
{
    size_t count = count_of(variables);
    php_scope_environment environment = new_list(count);
    for (size_t i = 0; i < count; i++) {
        environment[i] = variables[i];
    }
    environment[count] = held_strings(environment)[0] = NULL;
    return environment;
}

static bool has_name(const char *variable, const char *name, size_t length)
{
    return variable[0] == name[0] && strncmp(variable, name, length) == 0 &&
           variable[length] == '=';
}

php_scope_environment php_scope_environment_with(php_scope_environment old, const char *setting)
{
    size_t length = strcspn(setting, "=");
    char *added = setting[length] ? copy_string(setting) : NULL;
    php_scope_environment environment = new_list(count_of(held_strings(old)) + 1);
    size_t count = 0;
    for (char **next = held_strings(old); *next; next++) {
        if (!has_name(*next, setting, length)) {
            block_of(*next)->references++;
            put(environment, count++, *next);
        }
    }
    if (added) {
        put(environment, count++, added);
    }
    put(environment, count, NULL);
    return environment;
}

void php_scope_environment_hold(php_scope_environment environment)
{
    block_of((void *)environment)->references++;
}

void php_scope_environment_release(php_scope_environment environment)
{
    if (give_back(&spare_lists, (void *)environment)) {
        for (char **next = held_strings(environment); *next; next++) {
            give_back(&spare_strings, *next);
        }
    }
}

const char *php_scope_environment_find(char *const *variables, const char *name)
{
    size_t length = strlen(name);
    for (; variables && *variables; variables++) {
        if (has_name(*variables, name, length)) {
            return *variables + length + 1;
        }
    }
    return NULL;
}

static void free_spares(spares *all)
{
    for (int i = 0; i < SIZE_CLASSES; i++) {
        for (block *spare = NULL; (spare = all->by_size[i]);) {
            all->by_size[i] = spare->next_spare;
            pefree(spare, true);
        }
    }
}

void php_scope_free_spare_environments(void)
{
    free_spares(&spare_strings);
    free_spares(&spare_lists);
}
