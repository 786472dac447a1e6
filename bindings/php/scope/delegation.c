/* `yield from` across scopes: the one change of generator that passes no wrapper.
 *
 * On the way in, the operand goes through a function (see engine/yield_from.c) that switches scope.
 * For the way back, that function leaves an empty iterator in the outer generator's `values`. The
 * engine ignores it during the delegation, and destroys it just before the outer generator goes
 * on, whether the inner one returned or threw. */
#include "delegation.h"

#include "../engine/empty_iterator.h"
#include "../engine/feature.h"
#include "../engine/yield_from.h"
#include "cancellation.h"

#include "zend_exceptions.h"

typedef struct way_back {
    zend_object_iterator iterator;
    const zend_execute_data *outer_frame; /* only compared: it may be gone */
    scope_t *outer_scope;
} way_back;

static zend_always_inline scope_t *scope_of_generator(const zend_generator *generator)
{
    return scope_member_scope(php_scope_member_of(&generator->std));
}

static void go_back(zend_object_iterator *iterator)
{
    const way_back *way = (way_back *)iterator;
    if (EG(current_execute_data) == way->outer_frame) {
        scope_switch(&php_scope_runtime, way->outer_scope);
    }
    zval_ptr_dtor(&iterator->data);
}

static const zend_object_iterator_funcs way_back_functions = PHP_SCOPE_EMPTY_ITERATOR(go_back);

static void leave_way_back(zend_generator *outer, scope_t *inner_scope)
{
    way_back *way = php_scope_new_empty_iterator(sizeof(*way), &way_back_functions);
    way->outer_frame = outer->execute_data;
    way->outer_scope = scope_of_generator(outer);
    /* The engine may free the inner generator while its scope is still current. */
    zend_object *owner = php_scope_owner(inner_scope);
    if (owner) {
        ZVAL_OBJ_COPY(&way->iterator.data, owner);
    }
    ZVAL_OBJ(&outer->values, &way->iterator.std);
}

/* The delegate finished while another generator, or its own caller, was driving it. The nearest
 * generator that has not is next, and needs no way back: it is entered like any other. */
static zend_never_inline scope_t *scope_after_finished_delegate(zend_generator *generator)
{
    while (generator->node.parent->execute_data) {
        generator = generator->node.parent;
    }
    scope_t *scope = scope_of_generator(generator);
    /* The finished delegate still holds its scope, so this runs no code. */
    php_scope_release_value(php_scope_generator_values(generator), IS_UNDEF);
    return scope;
}

scope_t *php_scope_delegate_scope(zend_generator *generator)
{
    zend_generator *root = generator->node.ptr.root;
    if (UNEXPECTED(!root)) {
        root = zend_generator_update_root(generator);
    }
    return EXPECTED(root->execute_data) ? scope_of_generator(root)
                                        : scope_after_finished_delegate(generator);
}

static void enter_delegate(zend_generator *inner, zend_execute_data *caller)
{
    zend_generator *outer = php_scope_delegating_caller(caller);
    if (!outer || (outer->flags & ZEND_GENERATOR_FORCED_CLOSE)) {
        return;
    }
    scope_t *outer_scope = php_scope_current();
    if (scope_of_generator(inner) != outer_scope && Z_REFCOUNTED(outer->value)) {
        /* The engine would release it on the way back, before the scope is. */
        php_scope_release_value(&outer->value, IS_NULL);
    }
    zend_generator *root = inner;
    if (inner->node.parent) {
        scope_switch(&php_scope_runtime, php_scope_delegate_scope(inner));
        root = zend_generator_get_current(inner);
        scope_switch(&php_scope_runtime, outer_scope);
    }
    /* In these cases ZEND_YIELD_FROM does not delegate. */
    if (EG(exception) || !inner->execute_data || !Z_ISUNDEF(inner->retval) || root == outer) {
        return;
    }
    if (scope_of_generator(inner) != outer_scope) {
        leave_way_back(outer, scope_of_generator(inner));
    }
    scope_switch(&php_scope_runtime, scope_of_generator(root));
}

/* ZEND_YIELD_FROM would overwrite the notice of a generator that was cancelled while it ran. */
static bool throw_if_cancelled(zend_execute_data *caller)
{
    zend_generator *outer = php_scope_delegating_caller(caller);
    if (!outer || !php_scope_take_generator_cancellation(outer)) {
        return false;
    }
    /* At a frameless call, zend_fetch_debug_backtrace() would list the function. */
    caller->opline++;
    zend_object *cancelled = php_scope_new_cancelled(scope_of_generator(outer), caller);
    caller->opline--;
    zend_throw_exception_internal(cancelled);
    return true;
}

/* NULL unless the operand is a generator whose next step may be in another scope. */
static zend_always_inline zend_generator *delegate_to_enter(const zval *operand)
{
    if (Z_TYPE_P(operand) != IS_OBJECT || Z_OBJCE_P(operand) != zend_ce_generator) {
        return NULL;
    }
    zend_generator *inner = (zend_generator *)Z_OBJ_P(operand);
    return inner->node.parent || scope_of_generator(inner) != php_scope_current() ? inner : NULL;
}

static zend_never_inline void prepare_any_delegation(const zval *operand, zend_execute_data *caller)
{
    if (php_scope_running_generators_to_tell && throw_if_cancelled(caller)) {
        return;
    }
    zend_generator *inner = delegate_to_enter(operand);
    if (inner) {
        enter_delegate(inner, caller);
    }
}

static zend_always_inline bool needs_preparing(const zval *operand)
{
    return UNEXPECTED(php_scope_running_generators_to_tell || delegate_to_enter(operand));
}

static ZEND_NAMED_FUNCTION(pass_operand)
{
    if (UNEXPECTED(ZEND_NUM_ARGS() != 1)) {
        zend_wrong_parameters_count_error(1, 1);
        RETURN_THROWS();
    }
    zval *operand = ZEND_CALL_ARG(execute_data, 1);
    ZVAL_COPY_VALUE(return_value, operand);
    ZVAL_NULL(operand);
    if (needs_preparing(return_value)) {
        prepare_any_delegation(return_value, EX(prev_execute_data));
    }
}

/* From PHP 8.4 the compiler prefers this, unless a profiler hooks internal calls. */
static void pass_without_frame(zval *return_value, zval *operand)
{
    ZVAL_COPY(return_value, operand);
    if (needs_preparing(return_value)) {
        prepare_any_delegation(return_value, EG(current_execute_data));
    }
}

static bool register_function(void)
{
    return php_scope_declare_yield_from(pass_operand, pass_without_frame);
}

const php_scope_feature php_scope_delegation_feature = {.startup = register_function};
