/* One core runtime for each script, and the registry that all threads share. */
#include "runtime.h"

#include "boundary.h"

php_scope_layer php_scope_base_layer;
PHP_SCOPE_PER_THREAD scope_runtime_t php_scope_runtime_template;
PHP_SCOPE_PER_THREAD bool php_scope_in_use_template;
scope_registry_t *php_scope_registry;
bool php_scope_has_finalizers;

static PHP_SCOPE_PER_THREAD scope_mark_t outermost;
static PHP_SCOPE_PER_THREAD bool has_runtime;
#define outermost PHP_SCOPE_THREAD_COPY(outermost)
#define has_runtime PHP_SCOPE_THREAD_COPY(has_runtime)
static zend_result (*next_post_startup)(void);

static void *allocate(size_t size, void *context)
{
    (void)context;
    return emalloc(size);
}

static void release(void *block, size_t size, void *context)
{
    (void)size, (void)context;
    efree(block);
}

bool php_scope_registered(scope_status_t status)
{
    if (status != SCOPE_OK) {
        zend_error(E_CORE_WARNING, "scope: %s", scope_status_message(status));
    }
    return status == SCOPE_OK;
}

bool php_scope_add_slot(const scope_slot_t *slot, scope_key_t *key)
{
    return php_scope_registered(scope_registry_add(php_scope_registry, slot, key));
}

void php_scope_recover(void)
{
    if (scope_unwind(&php_scope_runtime, outermost) != SCOPE_OK) {
        scope_runtime_abandon(&php_scope_runtime);
    }
    php_scope_boundary_recovered();
}

/* Other extensions have registered their slots by now, and no thread has started. */
static zend_result seal_registry(void)
{
    scope_registry_seal(php_scope_registry);
    const scope_slot_t *slot = NULL;
    for (scope_key_t key = 1; (slot = scope_registry_slot(php_scope_registry, key)); key++) {
        php_scope_has_finalizers |= slot->finalize && !slot->pending;
    }
    return next_post_startup ? next_post_startup() : SUCCESS;
}

static bool create_registry(void)
{
    next_post_startup = zend_post_startup_cb;
    zend_post_startup_cb = seal_registry;
    return php_scope_registered(scope_registry_new(NULL, &php_scope_registry));
}

static void start_runtime(void)
{
    static const scope_allocator_t allocator = {allocate, release, NULL};
    static const scope_runtime_options_t options = {sizeof(options), &allocator, NULL};
    scope_status_t status = scope_runtime_init(&php_scope_runtime, php_scope_registry, &options);
    if (status != SCOPE_OK) {
        zend_error_noreturn(E_CORE_ERROR, "scope: %s", scope_status_message(status));
    }
    has_runtime = true;
    outermost = scope_mark(&php_scope_runtime);
}

static void end_runtime(void)
{
    php_scope_in_use = false;
    if (has_runtime) {
        has_runtime = false;
        scope_runtime_abandon(&php_scope_runtime);
        scope_runtime_destroy(&php_scope_runtime);
    }
}

static void free_registry(void)
{
    scope_registry_free(php_scope_registry);
}

const php_scope_feature php_scope_runtime_feature = {
    .startup = create_registry,
    .activate = start_runtime,
    .post_deactivate = end_runtime,
    .shutdown = free_registry,
};
