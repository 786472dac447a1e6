/* The closures that Scope::bind() returns.
 *
 * Each is a Closure around an internal function that has the wrapped closure's signature. The JIT
 * calls a closure by reading its function, past any handler, so nothing less would hold. */
#include "binding.h"

#include "zend_closures.h"

/* zend_closures.c keeps this private. The JIT depends on it too. */
typedef struct engine_closure {
    zend_object std;
    zend_function func;
    zval this_ptr;
    zend_class_entry *called_scope;
    zif_handler orig_internal_handler;
} engine_closure;

typedef struct bound_closure {
    engine_closure closure;
    engine_closure *wrapped; /* never itself a bound closure */
    zend_object *scope;
} bound_closure;

static zend_object_handlers handlers;
/* Calls orig_internal_handler, and has the engine release the closure afterwards. */
static zif_handler engine_internal_handler;

static ZEND_NAMED_FUNCTION(call_bound)
{
    const bound_closure *bound = (bound_closure *)ZEND_CLOSURE_OBJECT(EX(func));
    if (UNEXPECTED(bound->closure.std.handlers != &handlers)) {
        zend_throw_error(NULL, "Another extension copied a bound closure without its scope");
        RETURN_THROWS();
    }
    engine_closure *wrapped = bound->wrapped;
    zend_fcall_info_cache fcc;
    fcc.function_handler = &wrapped->func;
    fcc.called_scope = wrapped->called_scope;
    fcc.object = Z_ISUNDEF(wrapped->this_ptr) ? NULL : Z_OBJ(wrapped->this_ptr);
    php_scope_forward_call(php_scope_of(bound->scope), &fcc, execute_data, return_value);
}

static void copy_signature(zend_internal_function *copy, const zend_function *original)
{
    const uint32_t kept = ZEND_ACC_RETURN_REFERENCE | ZEND_ACC_VARIADIC | ZEND_ACC_HAS_RETURN_TYPE |
                          ZEND_ACC_STATIC | ZEND_ACC_PUBLIC | ZEND_ACC_USER_ARG_INFO |
                          ZEND_ACC_NODISCARD;
    /* The rest of the function stays zero: no JIT guard on a user function's opcodes can match. */
    memcpy(copy, original, offsetof(zend_internal_function, attributes));
    copy->attributes = original->common.attributes;
    copy->type = ZEND_INTERNAL_FUNCTION;
    /* A debug build checks the arguments of any internal function that is not a fake closure. */
    copy->fn_flags = (original->common.fn_flags & kept) | ZEND_ACC_CLOSURE | ZEND_ACC_FAKE_CLOSURE |
                     (original->type == ZEND_USER_FUNCTION ? ZEND_ACC_USER_ARG_INFO : 0);
    copy->handler = engine_internal_handler;
}

void php_scope_bind(zval *result, zend_object *closure, zend_object *scope)
{
    engine_closure *wrapped = closure->handlers == &handlers ? ((bound_closure *)closure)->wrapped
                                                             : (engine_closure *)closure;
    bound_closure *bound = emalloc(sizeof(*bound));
    engine_closure *own = &bound->closure;
    memset(&own->func, 0, sizeof(own->func));
    zend_object_std_init(&own->std, zend_ce_closure);
    own->std.handlers = &handlers;
    copy_signature(&own->func.internal_function, &wrapped->func);
    own->orig_internal_handler = call_bound;
    /* Borrowed from the wrapped closure, like the signature. */
    ZVAL_COPY_VALUE(&own->this_ptr, &wrapped->this_ptr);
    own->called_scope = wrapped->called_scope;
    bound->wrapped = wrapped;
    bound->scope = scope;
    GC_ADDREF(&wrapped->std);
    GC_ADDREF(scope);
    ZVAL_OBJ(result, &own->std);
}

zend_object *php_scope_unbind(const zval *value, zend_object **scope)
{
    if (Z_TYPE_P(value) != IS_OBJECT || Z_OBJ_HT_P(value) != &handlers) {
        return NULL;
    }
    const bound_closure *bound = (bound_closure *)Z_OBJ_P(value);
    *scope = bound->scope;
    return &bound->wrapped->std;
}

static void free_bound(zend_object *object)
{
    const bound_closure *bound = (bound_closure *)object;
    zend_object_std_dtor(object);
    OBJ_RELEASE(&bound->wrapped->std);
    OBJ_RELEASE(bound->scope);
}

static HashTable *get_bound_gc(zend_object *object, zval **table, int *count)
{
    const bound_closure *bound = (bound_closure *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zend_get_gc_buffer_add_obj(buffer, &bound->wrapped->std);
    zend_get_gc_buffer_add_obj(buffer, bound->scope);
    zend_get_gc_buffer_use(buffer, table, count);
    return NULL;
}

static zend_object *clone_bound(zend_object *object)
{
    const bound_closure *bound = (bound_closure *)object;
    zend_object *copy = bound->wrapped->std.handlers->clone_obj(&bound->wrapped->std);
    zval result;
    php_scope_bind(&result, copy, bound->scope);
    GC_DELREF(copy);
    return Z_OBJ(result);
}

static HashTable *get_bound_debug_info(zend_object *object, int *is_temporary)
{
    zend_object *wrapped = &((bound_closure *)object)->wrapped->std;
    return wrapped->handlers->get_debug_info(wrapped, is_temporary);
}

static int compare_bound(zval *left, zval *right)
{
    ZEND_COMPARE_OBJECTS_FALLBACK(left, right);
    const bound_closure *first = (bound_closure *)Z_OBJ_P(left);
    const bound_closure *second = (bound_closure *)Z_OBJ_P(right);
    if (first->scope != second->scope) {
        return ZEND_UNCOMPARABLE;
    }
    zval wrapped[2];
    ZVAL_OBJ(&wrapped[0], &first->wrapped->std);
    ZVAL_OBJ(&wrapped[1], &second->wrapped->std);
    return zend_compare(&wrapped[0], &wrapped[1]);
}

static bool learn_handlers(zend_object *sample)
{
    handlers = *sample->handlers;
    if (!php_scope_has_size(sample, sizeof(engine_closure))) {
        return false;
    }
    zend_function function = {0};
    function.internal_function.type = ZEND_INTERNAL_FUNCTION;
    function.internal_function.function_name = ZSTR_EMPTY_ALLOC();
    function.internal_function.handler = call_bound;
    zval made;
    zend_create_closure(&made, &function, NULL, zend_ce_closure, NULL);
    engine_closure *closure = (engine_closure *)Z_OBJ(made);
    bool matches = zend_get_closure_method_def(&closure->std) == &closure->func &&
                   zend_get_closure_this_ptr(&made) == &closure->this_ptr &&
                   closure->called_scope == zend_ce_closure &&
                   closure->orig_internal_handler == call_bound;
    engine_internal_handler = closure->func.internal_function.handler;
    efree(closure);
    return matches;
}

static bool start_bound_closures(void)
{
    if (!php_scope_inspect_instance(zend_ce_closure, learn_handlers)) {
        return php_scope_refuse("zend_closure");
    }
    handlers.free_obj = free_bound;
    handlers.get_gc = get_bound_gc;
    handlers.clone_obj = clone_bound;
    handlers.get_debug_info = get_bound_debug_info;
    handlers.compare = compare_bound;
    return true;
}

const php_scope_part php_scope_bound_closures_part = {.startup = start_bound_closures};
