/* The declarations of release 0.1.0's php_scope.h and scope/scope.h. Never change them: they stand
 * for the extensions that were built with those. */
#ifndef PHP_SCOPE_H
#define PHP_SCOPE_H

#include "php.h"

typedef enum scope_status {
    SCOPE_OK,
    SCOPE_ERROR_NO_MEMORY,
    SCOPE_ERROR_INVALID,
    SCOPE_ERROR_DUPLICATE,
    SCOPE_ERROR_SEALED,
    SCOPE_ERROR_UNKNOWN_SLOT,
    SCOPE_ERROR_WRONG_KIND,
    SCOPE_ERROR_INIT_FAILED,
    SCOPE_ERROR_IN_SWAP,
    SCOPE_ERROR_OUT_OF_ORDER,
    SCOPE_ERROR_WRONG_RUNTIME,
    SCOPE_ERROR_IN_USE,
    SCOPE_ERROR_NOT_SUSPENDED,
} scope_status_t;
typedef struct scope_identity scope_t;
typedef struct scope_member scope_member_t;
typedef uint32_t scope_key_t;
typedef struct scope_visitor scope_visitor_t;
struct scope_visitor {
    void (*value)(scope_visitor_t *visitor, void *value);
    void (*scope)(scope_visitor_t *visitor, scope_t *scope);
    bool counts_references;
};
typedef enum scope_slot_kind {
    SCOPE_SLOT_LOCAL,
    SCOPE_SLOT_SWAPPED,
    SCOPE_SLOT_CLAIMED,
    SCOPE_SLOT_INHERITED,
} scope_slot_kind_t;
typedef struct scope_slot {
    size_t struct_size;
    const char *name;
    scope_slot_kind_t kind;
    bool deferred;
    size_t state_size;
    void *context;
    bool (*init)(void *state, void *context);
    void (*swap)(void *out, void *in, void *context);
    void (*finalize)(void *state, void *context);
    void (*visit)(void *state, scope_visitor_t *visitor, void *context);
    void (*destroy)(void *state, void *context);
} scope_slot_t;

#define PHP_SCOPE_API_VERSION 1
typedef struct php_scope_api {
    int version;
    scope_status_t (*register_slot)(const scope_slot_t *slot, scope_key_t *key);
    scope_t *(*current)(void);
    scope_t *(*root)(void);
    zend_object *(*object)(scope_t *scope);
    scope_t *(*from_object)(zend_object *object);
    void (*run)(scope_t *scope, void (*body)(void *argument), void *argument);
    scope_status_t (*get)(scope_t *scope, scope_key_t key, void **state);
    void *(*peek)(scope_t *scope, scope_key_t key);
    scope_status_t (*claim)(scope_t *scope, scope_key_t key, void **state);
    scope_status_t (*drop)(scope_t *scope, scope_key_t key);
    scope_status_t (*load)(scope_t *scope, scope_key_t key);
    const char *(*status_message)(scope_status_t status);
    scope_member_t *(*join)(scope_t *scope);
    scope_status_t (*leave)(scope_member_t *member);
    scope_status_t (*resume)(scope_member_t *member);
    scope_status_t (*suspend)(scope_member_t *member);
    void (*report)(const scope_member_t *member, zend_get_gc_buffer *buffer);
} php_scope_api;
static inline const php_scope_api *php_scope_find_api(void)
{
    const zend_module_entry *module =
        (const zend_module_entry *)zend_hash_str_find_ptr(&module_registry, ZEND_STRL("scope"));
    const php_scope_api *api =
        module ? (const php_scope_api *)DL_FETCH_SYMBOL(module->handle, "php_scope") : NULL;
    if (!api) {
        zend_error(E_CORE_WARNING, "The scope extension is not loaded");
    } else if (api->version != PHP_SCOPE_API_VERSION) {
        zend_error(E_CORE_WARNING, "Built for version %d of the scope API, but %d is loaded",
                   PHP_SCOPE_API_VERSION, api->version);
        return NULL;
    }
    return api;
}
#endif
