/* Variables of which each thread has its own. Declare one like this, and then use it as any other:
 *
 *     static PHP_SCOPE_PER_THREAD HashTable locks;
 *     #define locks PHP_SCOPE_THREAD_COPY(locks)
 *
 * With ZEND_TLS, each function would call __tls_get_addr(). The initial-exec model spares that, but
 * dlopen() has little room for it, which all libraries share. So the variables lie together in a
 * template, a thread's module globals are a copy of that, and only the way there is thread-local.
 *
 * A thread that PHP did not start has no copy. It may read the template, and must not write it. */
#ifndef PHP_SCOPE_ENGINE_THREAD_H
#define PHP_SCOPE_ENGINE_THREAD_H

#include "php.h"

#include "SAPI.h"

#pragma GCC visibility push(hidden)

#ifdef ZTS

/* Only thread.c sets it. To the rest it is constant, so that a function need read it only once. */
#ifndef PHP_SCOPE_THREAD_ACCESS
#define PHP_SCOPE_THREAD_ACCESS const
#endif

extern TSRM_TLS PHP_SCOPE_THREAD_ACCESS struct php_scope_thread {
    uintptr_t distance; /* from the template to the copy */
    zend_executor_globals *executor;
    php_core_globals *core;
    sapi_globals_struct *sapi;
} php_scope_thread TSRM_TLS_MODEL_ATTR;

extern TSRM_TLS void *TSRMLS_CACHE TSRM_TLS_MODEL_ATTR;

#define PHP_SCOPE_PER_THREAD __attribute__((section("php_scope_template")))
#define PHP_SCOPE_THREAD_COPY(variable)                                                            \
    (*(__typeof__(variable) *)((uintptr_t)(&(variable)) + php_scope_thread.distance))

/* PHP's own forms add an offset to TSRMLS_CACHE, and read both again after every store. */
#undef EG
#undef PG
#undef SG
#define EG(field) (php_scope_thread.executor->field)
#define PG(field) (php_scope_thread.core->field)
#define SG(field) (php_scope_thread.sapi->field)

/* Sets the fields for module globals. */
void php_scope_declare_thread_copies(zend_module_entry *module);

#else

#define PHP_SCOPE_PER_THREAD
#define PHP_SCOPE_THREAD_COPY(variable) (variable)
#define php_scope_declare_thread_copies(module) (void)(module)

#endif

#pragma GCC visibility pop

#endif
