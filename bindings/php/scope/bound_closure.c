/* The closures that Scope::bind() returns.
 *
 * Each is a Closure around an internal function that has the wrapped closure's signature. The JIT
 * calls a closure by reading its function, past any handler, so nothing less would hold. */
#include "bound_closure.h"

#include "../engine/feature.h"
#include "../engine/objects.h"

static zend_object_handlers *engine_handlers;
static zend_object_compare_t engine_compare;

static zend_always_inline void copy_signature(zend_internal_function *copy,
                                              const zend_function *original)
{
    const uint32_t kept = ZEND_ACC_RETURN_REFERENCE | ZEND_ACC_VARIADIC | ZEND_ACC_HAS_RETURN_TYPE |
                          ZEND_ACC_STATIC | ZEND_ACC_PUBLIC | ZEND_ACC_USER_ARG_INFO |
                          ZEND_ACC_NODISCARD;
    const size_t shared = offsetof(zend_internal_function, attributes) + sizeof(void *);
    memcpy(copy, original, shared);
    /* With the rest zero, no JIT guard on a user function's opcodes can match. */
    _Static_assert(offsetof(zend_op_array, opcodes) < sizeof(*copy), "opcodes are not cleared");
    _Static_assert(offsetof(zend_op_array, filename) >= sizeof(*copy), "the file name overlaps");
    php_scope_clear((char *)copy + shared, sizeof(*copy) - shared);
    copy->type = ZEND_INTERNAL_FUNCTION;
    /* A debug build checks the arguments of any internal function that is not a fake closure. */
    copy->fn_flags = (original->common.fn_flags & kept) | ZEND_ACC_CLOSURE | ZEND_ACC_FAKE_CLOSURE |
                     (original->type == ZEND_USER_FUNCTION ? ZEND_ACC_USER_ARG_INFO : 0);
    copy->handler = php_scope_call_bound;
}

static zend_always_inline void bind_closure(zval *result, zend_object *closure, zend_object *scope)
{
    engine_closure *wrapped = closure->handlers == &php_scope_bound_handlers
                                  ? ((bound_closure *)closure)->wrapped
                                  : (engine_closure *)closure;
    bound_closure *bound = emalloc(sizeof(*bound));
    engine_closure *own = &bound->closure;
    bound->scope = scope;
    GC_ADDREF(scope);
    copy_signature(&own->func.internal_function, &wrapped->func);
    /* Xdebug reads the file name and lines of whatever is named as a closure is. */
    memcpy((void *)&own->func.op_array.filename, (const void *)&wrapped->func.op_array.filename,
           sizeof(zend_string *) + 2 * sizeof(uint32_t));
    /* Borrowed from the wrapped closure, like the signature. */
    own->this_ptr = wrapped->this_ptr;
    own->called_scope = wrapped->called_scope;
    bound->wrapped = wrapped;
    GC_ADDREF(&wrapped->std);
    ZVAL_OBJ(result, &own->std);
    php_scope_object_init(&own->std, wrapped->std.ce, &php_scope_bound_handlers);
    /* Spares the engine looking for a destructor. */
    GC_TYPE_INFO(&own->std) = GC_OBJECT | IS_OBJ_DESTRUCTOR_CALLED;
}

void php_scope_bind(zval *result, zend_object *closure, zend_object *scope)
{
    bind_closure(result, closure, scope);
}

static zend_never_inline ZEND_COLD void reject_arguments(zend_execute_data *execute_data)
{
    zend_object *closure = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
}

ZEND_METHOD(Scope, bind)
{
    const zval *closure = ZEND_CALL_ARG(execute_data, 1);
    if (EXPECTED(ZEND_NUM_ARGS() == 1 && php_scope_is_closure(closure))) {
        bind_closure(return_value, Z_OBJ_P(closure), Z_OBJ_P(ZEND_THIS));
    } else {
        reject_arguments(execute_data);
    }
}

static void free_bound(zend_object *object)
{
    const bound_closure *bound = (bound_closure *)object;
    php_scope_object_dtor(object);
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

/* For all closures: the engine takes two that have different compare handlers for equal. */
static int compare_closures(zval *left, zval *right)
{
    const bound_closure *first = php_scope_as_bound(left);
    const bound_closure *second = php_scope_as_bound(right);
    if ((!first && !second) || !php_scope_is_closure(left) || !php_scope_is_closure(right)) {
        return engine_compare(left, right);
    }
    if (!first || !second || first->scope != second->scope) {
        return ZEND_UNCOMPARABLE;
    }
    zval wrapped[2];
    ZVAL_OBJ(&wrapped[0], &first->wrapped->std);
    ZVAL_OBJ(&wrapped[1], &second->wrapped->std);
    return zend_compare(&wrapped[0], &wrapped[1]);
}

static bool learn_handlers(zend_object *sample)
{
    engine_handlers = (zend_object_handlers *)sample->handlers;
    return true;
}

static bool start_bound_closures(void)
{
    php_scope_inspect_instance(zend_ce_closure, learn_handlers);
    engine_compare = engine_handlers->compare;
    engine_handlers->compare = compare_closures;
    php_scope_bound_handlers = *engine_handlers;
    php_scope_bound_handlers.free_obj = free_bound;
    php_scope_bound_handlers.get_gc = get_bound_gc;
    php_scope_bound_handlers.clone_obj = clone_bound;
    php_scope_bound_handlers.get_debug_info = get_bound_debug_info;
    return true;
}

const php_scope_feature php_scope_bound_closures_feature = {
    .probe = php_scope_probe_closure,
    .startup = start_bound_closures,
};
