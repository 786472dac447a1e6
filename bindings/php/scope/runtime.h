/* The core's runtime for the running script. */
#ifndef PHP_SCOPE_SCOPE_RUNTIME_H
#define PHP_SCOPE_SCOPE_RUNTIME_H

/* The core is compiled in, and not exported. */
#define SCOPE_API __attribute__((visibility("hidden")))

#define SCOPE_EXPECT_MOVES 1

#include "../engine/feature.h"

#include "scope/scope.h"

#pragma GCC visibility push(hidden)

/* The features of the RFC. It is first used when the script builds a Scope. */
extern php_scope_layer php_scope_base_layer;
extern PHP_SCOPE_PER_THREAD scope_runtime_t php_scope_runtime_template;
#define php_scope_runtime PHP_SCOPE_THREAD_COPY(php_scope_runtime_template)
/* Whether this script has built a Scope other than the root. */
extern PHP_SCOPE_PER_THREAD bool php_scope_in_use_template;
#define php_scope_in_use PHP_SCOPE_THREAD_COPY(php_scope_in_use_template)
extern scope_registry_t *php_scope_registry;
/* Whether a slot has a `finalize` for every scope, and not only for those with pending work. */
extern bool php_scope_has_finalizers;

static zend_always_inline scope_t *php_scope_current(void)
{
    return scope_current(&php_scope_runtime);
}

static zend_always_inline scope_t *php_scope_root(void)
{
    return scope_root(&php_scope_runtime);
}

/* True for SCOPE_OK; otherwise warns with the reason that the slot was refused. */
bool php_scope_registered(scope_status_t status);
/* True for SCOPE_OK; otherwise throws an Error. */
static zend_always_inline bool php_scope_check(scope_status_t status)
{
    if (UNEXPECTED(status != SCOPE_OK)) {
        zend_throw_error(NULL, "Cannot use the scope: %s", scope_status_message(status));
    }
    return status == SCOPE_OK;
}

/* scope_registry_add(), with php_scope_registered(). */
bool php_scope_add_slot(const scope_slot_t *slot, scope_key_t *key);

/* Returns to the root scope after a fatal error. */
void php_scope_recover(void);

#pragma GCC visibility pop

#endif
