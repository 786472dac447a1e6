/* Gives each of PHP's threads its copy of the template. */
#define PHP_SCOPE_THREAD_ACCESS
#include "thread.h"

#ifdef ZTS

/* The linker defines these for a section whose name is an identifier. */
extern const char __start_php_scope_template[] __attribute__((visibility("hidden")));
extern const char __stop_php_scope_template[] __attribute__((visibility("hidden")));

TSRM_TLS struct php_scope_thread php_scope_thread TSRM_TLS_MODEL_ATTR;
TSRM_TLS void *TSRMLS_CACHE TSRM_TLS_MODEL_ATTR;
static ts_rsrc_id globals_id;

static size_t template_size(void)
{
    return (uintptr_t)__stop_php_scope_template - (uintptr_t)__start_php_scope_template;
}

static uintptr_t distance_to(const void *copy)
{
    return (uintptr_t)copy - (uintptr_t)__start_php_scope_template;
}

/* allocate_new_resource() calls this on the new thread, before any handler of an ini setting. */
static void start_copy(void *copy)
{
    memcpy(copy, __start_php_scope_template, template_size());
    ZEND_TSRMLS_CACHE_UPDATE();
    php_scope_thread = (struct php_scope_thread){
        .distance = distance_to(copy),
        .executor = TSRMG_FAST_BULK(executor_globals_offset, zend_executor_globals *),
        .core = TSRMG_FAST_BULK(core_globals_offset, php_core_globals *),
        .sapi = TSRMG_FAST_BULK(sapi_globals_offset, sapi_globals_struct *),
    };
}

/* Other modules' destructors may still reach a hook. ts_free_id() ends every thread's copy. */
static void end_copy(void *copy)
{
    if (php_scope_thread.distance == distance_to(copy)) {
        php_scope_thread.distance = 0;
    }
}

void php_scope_declare_thread_copies(zend_module_entry *module)
{
    module->globals_size = template_size();
    module->globals_id_ptr = &globals_id;
    module->globals_ctor = start_copy;
    module->globals_dtor = end_copy;
}

#endif
