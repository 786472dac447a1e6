/* Per-scope state and coroutines for other PHP extensions. See docs/extending/php-extensions.md. */
#ifndef PHP_SCOPE_H
#define PHP_SCOPE_H

#include "php.h"

#include "scope/scope.h"

/* Changes only if an entry of php_scope_api does. The table grows by appending, so an extension
 * works with the scope extension that it was built for and with every later one. */
#define PHP_SCOPE_API_VERSION 1

/* State that each request of Scope\serve() has. Every callback is optional, and gets that request's
 * `state`: `size` bytes, which start as zeroes. */
typedef struct php_scope_request_callbacks {
    size_t struct_size; /* sizeof(php_scope_request_callbacks) */
    size_t size;
    /* In the request, like RINIT and RSHUTDOWN: before its handler, and after its response. */
    void (*begin)(void *state);
    void (*end)(void *state);
    /* As the request stops being current and becomes so again, from `begin` until its scope dies.
     * They cannot fail, call PHP code or use the engine's heap. */
    void (*park)(void *state);
    void (*unpark)(void *state);
    /* While it is parked. `visit` reports zval pointers to the collector. */
    void (*visit)(void *state, scope_visitor_t *visitor);
    void (*destroy)(void *state);
} php_scope_request_callbacks;

/* Call libscope through this table: the extension exports nothing else. All but the two that
 * register need a running PHP request, and act on the calling thread's scopes. */
typedef struct php_scope_api {
    int version;

    /* In MINIT. A slot's `visit` reports zval pointers. As scope_registry_add(). */
    scope_status_t (*register_slot)(const scope_slot_t *slot, scope_key_t *key);

    /* Borrowed. To keep a scope, keep a reference to its object. */
    scope_t *(*current)(void);
    scope_t *(*root)(void);
    /* The Scope object, borrowed. */
    zend_object *(*object)(scope_t *scope);
    /* NULL unless `object` is a Scope. */
    scope_t *(*from_object)(zend_object *object);
    /* Calls `body` with `scope` current. On failure it throws an Error instead. A request's `exit`
     * stops at the end of this, of `suspend` and of a fiber context, if that leaves the request. */
    void (*run)(scope_t *scope, void (*body)(void *argument), void *argument);

    /* As the core's functions of these names. */
    scope_status_t (*get)(scope_t *scope, scope_key_t key, void **state);
    void *(*peek)(scope_t *scope, scope_key_t key);
    scope_status_t (*claim)(scope_t *scope, scope_key_t key, void **state);
    scope_status_t (*drop)(scope_t *scope, scope_key_t key);
    scope_status_t (*load)(scope_t *scope, scope_key_t key);
    const char *(*status_message)(scope_status_t status);

    /* For coroutines with no zend_fiber_context: those with one join by themselves. A member holds
     * a reference to its scope's object; report that from get_gc, and leave before the request
     * ends. `leave` frees the member, unless it fails. */
    scope_member_t *(*join)(scope_t *scope);
    scope_status_t (*leave)(scope_member_t *member);
    scope_status_t (*resume)(scope_member_t *member);
    scope_status_t (*suspend)(scope_member_t *member);
    void (*report)(const scope_member_t *member, zend_get_gc_buffer *buffer);

    /* In MINIT. In a build without Scope\serve() it succeeds, and no callback is ever called. */
    scope_status_t (*register_request_state)(const php_scope_request_callbacks *hooks,
                                             scope_key_t *key);
    /* The current request's, or NULL outside requests and before its `begin`. */
    void *(*request_state)(scope_key_t key);
} php_scope_api;

/* For MINIT, in a module that has ZEND_MOD_REQUIRED("scope"). If the scope extension is missing or
 * older than this header, warns and returns NULL. */
static inline const php_scope_api *php_scope_find_api(void)
{
    const zend_module_entry *module =
        (const zend_module_entry *)zend_hash_str_find_ptr(&module_registry, ZEND_STRL("scope"));
    const php_scope_api *api =
        module ? (const php_scope_api *)DL_FETCH_SYMBOL(module->handle, "php_scope") : NULL;
    if (!api) {
        zend_error(E_CORE_WARNING, "The scope extension is not loaded");
        return NULL;
    }
    if (api->version != PHP_SCOPE_API_VERSION) {
        zend_error(E_CORE_WARNING, "Built for version %d of the scope API, but %d is loaded",
                   PHP_SCOPE_API_VERSION, api->version);
        return NULL;
    }
    const size_t *size = (const size_t *)DL_FETCH_SYMBOL(module->handle, "php_scope_size");
    if (!size || *size < sizeof(*api)) {
        zend_error(E_CORE_WARNING, "Built for a newer scope extension than the one that is loaded");
        return NULL;
    }
    return api;
}

#endif
