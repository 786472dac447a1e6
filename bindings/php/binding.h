/* What the extension's files share. */
#ifndef PHP_SCOPE_BINDING_H
#define PHP_SCOPE_BINDING_H

/* The core is compiled in, and not exported. */
#define SCOPE_API __attribute__((visibility("hidden")))

#define SCOPE_EXPECT_MOVES 1

#include "compat.h"
#include "php_scope.h"

#include "zend_fibers.h"
#include "zend_generators.h"

extern ZEND_DLEXPORT const php_scope_api php_scope;

#pragma GCC visibility push(hidden)

#ifdef ZTS
ZEND_TSRMLS_CACHE_EXTERN()
#endif

/* ---- parts.c ---- */

/* One piece of the extension. Every field is optional. */
typedef struct php_scope_part {
    const char *settings[2]; /* ini switches that must all be on */
    const char *module;      /* the extension whose state it moves; without it, the part is off */
    bool (*startup)(void);   /* MINIT; false, from php_scope_refuse(), refuses to load */
    void (*request_startup)(void);
    void (*first_scope)(void);      /* before a request's first Scope is built */
    void (*first_request)(void);    /* before its first Scope\serve() */
    void (*request_shutdown)(void); /* after scopes are finalized; before session's and filter's */
    void (*post_deactivate)(void);  /* after every scope is destroyed */
    void (*shutdown)(void);
} php_scope_part;

bool php_scope_parts_startup(void);
/* Each takes the offset of a hook in php_scope_part. */
void php_scope_parts_call(size_t hook);
void php_scope_parts_call_reversed(size_t hook);
/* The name of an extension that dl() loaded too late for its part, or NULL. */
const char *php_scope_late_module(void);

/* ---- engine.c: reaching into the engine ---- */

/* Warns that `structure` is not what the extension was built for. Returns false. */
bool php_scope_refuse(const char *structure);
/* Replaces the handler of a function, or of a method if `ce` is given. `name` is in lower case.
 * Does nothing if there is none, as under disable_functions. */
void php_scope_wrap(zend_class_entry *ce, const char *name, zif_handler wrapper,
                    zif_handler *original);
/* Passes a short-lived instance of `ce` to `inspect`, and returns its answer. */
bool php_scope_inspect_instance(zend_class_entry *ce, bool (*inspect)(zend_object *sample));
/* False if the engine's allocation shows that `object` is not of that size. */
bool php_scope_has_size(zend_object *object, size_t size);
/* NULL if there is none, or `name` is NULL. */
zend_ini_entry *php_scope_ini_entry(const char *name);
/* For a STD_PHP_INI_ENTRY: whether it updates the field at `offset`; the calling thread's globals
 * that hold the field; and the field. */
bool php_scope_ini_is_at(const zend_ini_entry *entry, size_t offset);
void *php_scope_ini_globals(const zend_ini_entry *entry);
void *php_scope_ini_target(const zend_ini_entry *entry);
/* NULL unless it is loaded. */
const zend_module_entry *php_scope_module(const char *name);
/* Stores in `*function` one that `module` exports or links to, if there is one. */
bool php_scope_find_export(const zend_module_entry *module, const char *name, void *function);
/* The calling thread's globals of `module`. */
void *php_scope_module_globals(const zend_module_entry *module);
/* `name` is in lower case. */
zend_class_entry *php_scope_find_class(const char *name);
/* Where a Reflection object keeps the closure or generator that it reflects. */
zval *php_scope_reflected(zend_object *reflector);

/* zend_object_std_init(), inline while a handle is free. Property guards must be zeroed already. */
static zend_always_inline void php_scope_object_init(zend_object *object, zend_class_entry *ce,
                                                     const zend_object_handlers *handlers)
{
    int handle = EG(objects_store).free_list_head;
    if (EXPECTED(handle != -1 && !(EG(flags) & EG_FLAGS_OBJECT_STORE_NO_REUSE))) {
        zend_object **bucket = &EG(objects_store).object_buckets[handle];
        EG(objects_store).free_list_head = (int)GET_OBJ_BUCKET_NUMBER(*bucket);
        *bucket = object;
        object->gc = (zend_refcounted_h){1, {GC_OBJECT}};
        object->handle = handle;
#if PHP_VERSION_ID >= 80400
        object->extra_flags = 0;
#endif
        object->ce = ce;
        object->properties = NULL;
    } else {
        zend_object_std_init(object, ce);
    }
    object->handlers = handlers;
}

/* zend_object_std_dtor() has nothing to do for most objects of a class without properties. */
static zend_always_inline void php_scope_object_dtor(zend_object *object)
{
    if (UNEXPECTED(object->properties || (GC_FLAGS(object) & IS_OBJ_WEAKLY_REFERENCED))) {
        zend_object_std_dtor(object);
    }
}

static zend_always_inline void php_scope_release_string(zend_string **string)
{
    if (*string) {
        zend_string_release(*string);
        *string = NULL;
    }
}

/* For a constant, aligned size. Compilers turn such a memset() into a slow `rep stos`. */
static zend_always_inline void php_scope_clear(void *memory, size_t size)
{
#pragma GCC unroll 16
    for (size_t done = 0; done < size; done += 64) {
        memset((char *)memory + done, 0, MIN(size - done, 64));
    }
}

/* ---- runtime.c ---- */

extern TSRM_TLS scope_runtime_t php_scope_runtime;
/* Whether this request has built a Scope other than the root. */
extern TSRM_TLS bool php_scope_in_use;
extern scope_registry_t *php_scope_registry;
/* Whether another extension has registered a slot with a `finalize`. */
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

void php_scope_begin_use(void);
/* Returns to the root scope after a fatal error. */
void php_scope_recover(void);

/* ---- scope_object.c ---- */

typedef struct php_scope_object {
    scope_t scope; /* unused in the root's object */
    zend_object std;
} php_scope_object;

extern zend_class_entry *php_scope_ce;
extern TSRM_TLS zend_object *php_scope_root_object;

void php_scope_init_class(zend_class_entry *ce);
/* Borrowed. Builds the root's on first use, so that other scripts' object ids do not change. */
zend_object *php_scope_object_of(scope_t *scope);

static zend_always_inline scope_t *php_scope_of(zend_object *object)
{
    return object == php_scope_root_object
               ? php_scope_root()
               : (scope_t *)((char *)object - offsetof(php_scope_object, std));
}

/* The object to count references on: NULL for the root, which needs none, and for no scope. */
static zend_always_inline zend_object *php_scope_owner(scope_t *scope)
{
    return scope && scope != php_scope_root() ? &((php_scope_object *)scope)->std : NULL;
}

static zend_always_inline void php_scope_hold(scope_t *scope)
{
    if (scope != php_scope_root()) {
        GC_ADDREF(&((php_scope_object *)scope)->std);
    }
}

static zend_always_inline void php_scope_release(scope_t *scope)
{
    zend_object *owner = php_scope_owner(scope);
    if (owner) {
        OBJ_RELEASE(owner);
    }
}

/* ---- finalize.c ---- */

void php_scope_finalize_object(zend_object *object);
/* Has `scope` finalized when it dies, even if it has been, or had no need to be. */
void php_scope_finalize_again(scope_t *scope);
void php_scope_finalize_all(void);
/* Finalizes scopes, the root too, until none has a session to write. */
void php_scope_finalize_pending(void);
/* Calls `action` on every scope but the root, oldest first. */
void php_scope_each(void (*action)(scope_t *scope));
/* Calls `body` with any pending exception set aside, as the engine calls a destructor. */
void php_scope_despite_exception(void (*body)(void *argument), void *argument);

/* ---- call.c ---- */

/* A call in progress that entered a scope. The engine does not show its frame's references to the
 * collector, so a suspended fiber does. */
typedef struct php_scope_call {
    struct php_scope_call *outer;
    zend_execute_data *frame; /* an internal function's; its arguments are reported */
    zend_object *held;        /* one more reference that the call holds, or NULL */
    zval saved_this;          /* for the fiber, while it reports */
} php_scope_call;

void php_scope_run(scope_t *scope, void (*body)(void *argument), void *argument);
/* The same, for an internal function whose body may suspend. `body` gets `call`. */
void php_scope_run_call(scope_t *scope, void (*body)(void *call), php_scope_call *call);

/* ---- member.c ---- */

/* A member is followed in memory by its object, or by a header that says it has none. */
static zend_always_inline scope_member_t *php_scope_member_of(const zend_object *object)
{
    return (scope_member_t *)object - 1;
}

static zend_always_inline void php_scope_join(scope_member_t *member, scope_t *scope)
{
    php_scope_hold(scope);
    scope_member_join(member, scope);
}

static zend_always_inline void php_scope_leave(scope_member_t *member)
{
    scope_t *scope = scope_member_scope(member);
    if (UNEXPECTED(scope_member_leave(member) != SCOPE_OK)) {
        /* Only shutdown frees a running fiber, after a jump out of it. */
        scope_runtime_abandon(&php_scope_runtime);
        scope_member_leave(member);
    }
    php_scope_release(scope);
}

scope_member_t *php_scope_member_new(scope_t *scope);
scope_status_t php_scope_member_free(scope_member_t *member);
void php_scope_member_report(const scope_member_t *member, zend_get_gc_buffer *buffer);
/* The collector's buffer, holding what a wrapped get_gc has just returned. */
zend_get_gc_buffer *php_scope_continue_gc(zval *table, int count);

/* ---- fiber.c ---- */

typedef struct php_scope_fiber {
    php_scope_call *calls; /* innermost first */
    scope_member_t member;
    zend_fiber fiber;
} php_scope_fiber;

static zend_always_inline php_scope_fiber *php_scope_fiber_of(const zend_fiber *fiber)
{
    return (php_scope_fiber *)((char *)fiber - offsetof(php_scope_fiber, fiber));
}

/* Since 8.4 the collector runs destructors in a fiber of its own, which nobody else can resume. */
static zend_always_inline bool php_scope_is_collector(const zend_fiber *fiber)
{
    /* Any other has a callable, which it only marks as undefined when it ends. */
    return !Z_PTR(fiber->fci.function_name);
}

/* False under scope.fiber_capture=start. */
extern bool php_scope_fibers_join_at_construction;

/* The scope in which a context that is not running will continue. */
scope_t *php_scope_suspended_scope(const zend_fiber_context *context);
/* For a swap callback: whether the scope changes because the fiber does. */
bool php_scope_is_switching_fibers(void);

/* ---- delegation.c ---- */

#define PHP_SCOPE_YIELD_FROM "Scope\\{yield from}"

/* The scope in which `generator`, which is delegating, would run next. Runs no PHP code. */
scope_t *php_scope_delegate_scope(zend_generator *generator);

/* ---- state/filter.c ---- */

/* Makes `variables` what filter_input() reads in the current scope. `track` is a TRACK_VARS_. */
void php_scope_filter_set(int track, zend_array *variables);
/* Builds $_GET or $_COOKIE, and ext/filter's copy. */
void php_scope_filter_parse(int track, const zend_auto_global *global);

/* ---- request/ ---- */

extern zend_class_entry *php_scope_exchange_ce;
extern TSRM_TLS bool php_scope_exit_is_due;
/* The scope that a collection has left at an arbitrary point. Its values may be half freed. */
extern TSRM_TLS const scope_t *php_scope_interrupted;
void php_scope_settle_exit(zval *result);
/* Call on being back in the root scope after a fatal error. */
void php_scope_unpin_shutdown_functions(void);

/* Call on coming back from another scope: a request's `exit` stops there. `result` may be NULL. */
static zend_always_inline void php_scope_after_call(zval *result)
{
    if (UNEXPECTED(php_scope_exit_is_due)) {
        php_scope_settle_exit(result);
    }
}

#pragma GCC visibility pop

#endif
