/* Nothing here is on the engine's heap: a switch must not meet the memory limit. */
#include "aside.h"

#include "../engine/objects.h"

typedef struct item {
    php_scope_put_back put_back;
    void *subject;
    uint64_t value;
    struct item *earlier;
} item;

typedef struct callback_global {
    void *live;
    size_t size;
    uint64_t idle;
    bool is_string;
} callback_global;

enum { MOST_GLOBALS = 32 };

PHP_SCOPE_PER_THREAD bool php_scope_is_serving_template;
PHP_SCOPE_PER_THREAD HashTable php_scope_asides_template;
static PHP_SCOPE_PER_THREAD callback_global globals[MOST_GLOBALS];
static PHP_SCOPE_PER_THREAD size_t global_count;
#define globals PHP_SCOPE_THREAD_COPY(globals)
#define global_count PHP_SCOPE_THREAD_COPY(global_count)

void php_scope_set_aside(php_scope_put_back put_back, void *subject, uint64_t value)
{
    zval *latest =
        zend_hash_index_lookup(&php_scope_asides, php_scope_key_of(EG(current_fiber_context)));
    item *new = pemalloc(sizeof(*new), true);
    *new = (item){put_back, subject, value, Z_TYPE_P(latest) == IS_PTR ? Z_PTR_P(latest) : NULL};
    ZVAL_PTR(latest, new);
}

static void free_items(zval *latest)
{
    for (item *next = Z_PTR_P(latest); next;) {
        item *done = next;
        next = done->earlier;
        pefree(done, true);
    }
}

void php_scope_leave_aside(const zend_fiber_context *context)
{
    zend_hash_index_del(&php_scope_asides, php_scope_key_of(context));
}

void php_scope_take_back(const zend_fiber_context *context)
{
    const item *next = zend_hash_index_find_ptr(&php_scope_asides, php_scope_key_of(context));
    if (!next) {
        return;
    }
    /* A new context may have the address of one that was freed without being unwound. */
    for (; next && context->status != ZEND_FIBER_STATUS_INIT; next = next->earlier) {
        next->put_back(next->subject, next->value);
    }
    php_scope_leave_aside(context);
}

/* ---- Globals ---- */

static zend_always_inline uint64_t read_bytes(const void *live, size_t size)
{
    uint64_t value = 0;
    if (size == sizeof(uint64_t)) {
        memcpy(&value, live, sizeof(uint64_t));
    } else if (size == sizeof(uint32_t)) {
        memcpy(&value, live, sizeof(uint32_t));
    } else {
        memcpy(&value, live, 1);
    }
    return value;
}

void php_scope_add_callback_global(void *live, size_t size, const void *idle)
{
    ZEND_ASSERT(global_count < MOST_GLOBALS && (size == 1 || size == 4 || size == 8));
    globals[global_count++] =
        (callback_global){live, size, read_bytes(idle ? idle : live, size), false};
}

void php_scope_add_callback_string(zend_string **live)
{
    ZEND_ASSERT(global_count < MOST_GLOBALS);
    globals[global_count++] = (callback_global){(void *)live, sizeof(void *), .is_string = true};
}

static void write_global(void *subject, uint64_t value)
{
    const callback_global *global = subject;
    memcpy(global->live, &value, global->size);
}

static void replace_string(void *subject, uint64_t value)
{
    php_scope_release_string(((const callback_global *)subject)->live);
    write_global(subject, value);
}

void php_scope_set_globals_aside(void)
{
    for (callback_global *global = globals; global < globals + global_count; global++) {
        uint64_t value = read_bytes(global->live, global->size);
        if (UNEXPECTED(value != global->idle || global->is_string)) {
            php_scope_set_aside(global->is_string ? replace_string : write_global, global, value);
            write_global(global, global->idle);
        }
    }
}

static void make_table(void)
{
    zend_hash_init(&php_scope_asides, 0, NULL, free_items, true);
    php_scope_is_serving = true;
}

static void free_table(void)
{
    if (php_scope_is_serving) {
        zend_hash_destroy(&php_scope_asides);
        php_scope_asides = (HashTable){0};
    }
    global_count = 0;
    php_scope_is_serving = false;
}

const php_scope_feature php_scope_aside_feature = {
    .first_use = make_table,
    .post_deactivate = free_table,
};
