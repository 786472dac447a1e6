#include "stand_ins.h"

#include "../engine/creation.h"
#include "aside.h"
#include "stop.h"

bool (*php_scope_destruct_elsewhere)(zend_object *object, php_scope_maker maker);

static zend_string *destructor_name;
static zend_string *clone_name;

static bool is_public(const zend_function *method)
{
    return method->common.fn_flags & ZEND_ACC_PUBLIC;
}

static zend_function *method_of(const zend_class_entry *class, zend_string *name)
{
    return zend_hash_find_ptr(&class->function_table, name);
}

/* zend_lazy_object_compatible() tells by comparing two classes' methods whether one overrides the
 * other's. So a stand-in comes in copies, and the depth of the declaring class chooses one. The
 * first is for no method, and for one whose class is not linked yet. */
enum { COPY_COUNT = 16 };

static zend_internal_function destructors[COPY_COUNT];
static zend_internal_function cloners[COPY_COUNT];

static zend_function *copy_for(zend_internal_function *copies, const zend_function *method)
{
    size_t depth = 0;
    const zend_class_entry *class = method ? method->common.scope : NULL;
    for (; class && (class->ce_flags & ZEND_ACC_LINKED); class = class->parent) {
        depth++;
    }
    return (zend_function *)&copies[depth ? 1 + depth % (COPY_COUNT - 1) : 0];
}

static bool is_among(const zend_function *function, const zend_internal_function *copies,
                     size_t count)
{
    return (uintptr_t)function - (uintptr_t)copies < count * sizeof(*copies);
}

typedef void method_call(zend_function *method, zend_object *object);

static void call_method(zend_function *method, zend_object *object)
{
    if (method) {
        zend_call_known_instance_method_with_0_params(method, object, NULL);
    }
}

/* With the stand-in's frame out of the chain, backtraces and errors are as without it. */
static void run_in_place(zend_execute_data *execute_data, method_call *body, zend_function *method)
{
    EG(current_execute_data) = EX(prev_execute_data);
    body(method, Z_OBJ(EX(This)));
    EG(current_execute_data) = execute_data;
}

/* ---- Destructing ---- */

void php_scope_call_destructor(zend_object *object)
{
    call_method(method_of(object->ce, destructor_name), object);
}

/* The rule of zend_objects_destroy_object(), which sees only the public stand-in. */
static bool is_visible_destructor(const zend_object *object, const zend_function *method)
{
    zend_class_entry *caller = zend_get_executed_scope();
    return method->common.fn_flags & ZEND_ACC_PRIVATE
               ? caller == object->ce
               : zend_check_protected(zend_get_function_root_class(method), caller);
}

static void refuse_destructor(zend_function *method, zend_object *object)
{
    const char *access = method->common.fn_flags & ZEND_ACC_PRIVATE ? "private" : "protected";
    const zend_class_entry *caller = zend_get_executed_scope();
    if (EG(current_execute_data)) {
        zend_throw_error(NULL, "Call to %s %s::__destruct() from %s%s", access,
                         ZSTR_VAL(object->ce->name), caller ? "scope " : "global scope",
                         caller ? ZSTR_VAL(caller->name) : "");
    } else {
        zend_error(E_WARNING,
                   "Call to %s %s::__destruct() from global scope during shutdown ignored", access,
                   ZSTR_VAL(object->ce->name));
    }
}

static ZEND_NAMED_FUNCTION(destruct)
{
    (void)return_value;
    zend_object *object = Z_OBJ(EX(This));
    php_scope_maker maker = php_scope_take_maker(object);
    zend_function *method = method_of(object->ce, destructor_name);
    if (UNEXPECTED(!is_public(method)) && !is_visible_destructor(object, method)) {
        run_in_place(execute_data, refuse_destructor, method);
    } else if (!php_scope_destruct_elsewhere(object, maker)) {
        run_in_place(execute_data, call_method, method);
    }
    if (UNEXPECTED(EG(exception))) {
        php_scope_note_replaced_exit();
    }
}

static void take_over_destructor(zend_class_entry *class)
{
    if (class->destructor && !is_among(class->destructor, destructors + 1, COPY_COUNT - 1)) {
        php_scope_make_class_writable(class);
        class->destructor = copy_for(destructors, method_of(class, destructor_name));
    }
}

/* ---- Cloning ---- */

static ZEND_NAMED_FUNCTION(finish_clone)
{
    (void)return_value;
    php_scope_adopt_object(Z_OBJ(EX(This)));
    run_in_place(execute_data, call_method, method_of(Z_OBJCE(EX(This)), clone_name));
}

/* For the objects of a class whose own __clone() has to stay. */
static zend_object_handlers sealed_handlers;

static zend_object *clone_sealed(zend_object *original)
{
    zend_object *clone = zend_objects_clone_obj(original);
    php_scope_adopt_object(clone);
    return clone;
}

static const zend_class_entry *first_ancestor(const zend_class_entry *class)
{
    while (class->parent) {
        class = class->parent;
    }
    return class;
}

/* The engine and Reflection judge who may clone by a method that is not public. And a lazy proxy
 * that adds __get() must have the __clone() of its real class, which has no stand-ins. */
static bool must_keep_clone_method(const zend_class_entry *class)
{
    const zend_class_entry *first = first_ancestor(class);
    bool may_be_proxy = !class->destructor && !(first->ce_flags & ZEND_ACC_USE_GUARDS) &&
                        (first->type == ZEND_USER_CLASS || first == zend_standard_class_def);
    return may_be_proxy || (class->clone && !is_public(class->clone));
}

/* Returns whether the class has the stand-in. */
static bool take_over_cloning(zend_class_entry *class)
{
    if (is_among(class->clone, cloners, COPY_COUNT)) {
        return true;
    }
    if (must_keep_clone_method(class)) {
        return false;
    }
    php_scope_make_class_writable(class);
    class->clone = copy_for(cloners, class->clone);
    return true;
}

/* ---- Creating ---- */

bool php_scope_needs_stand_ins(const zend_class_entry *class)
{
    return class->type == ZEND_USER_CLASS &&
           (class->destructor ||
            (php_scope_maker_instance && (class->ce_flags & ZEND_ACC_USE_GUARDS)));
}

void php_scope_adopt_object(zend_object *object)
{
    zend_class_entry *class = object->ce;
    if (!php_scope_is_serving || !php_scope_needs_stand_ins(class) ||
        !php_scope_is_creation_watched(class)) {
        return;
    }
    php_scope_note_maker(object);
    /* An anonymous class gets its traits' methods unobserved. */
    take_over_destructor(class);
    if (object->handlers->clone_obj && !take_over_cloning(class) &&
        object->handlers == &std_object_handlers) {
        object->handlers = &sealed_handlers;
    }
}

void php_scope_give_stand_ins(zend_class_entry *class)
{
    if (!php_scope_watch_creation(class) || class->type != ZEND_USER_CLASS) {
        return;
    }
    take_over_destructor(class);
    /* With an internal ancestor, only an object shows whether its kind can be cloned. */
    if ((class->ce_flags & ZEND_ACC_LINKED) && php_scope_needs_stand_ins(class) &&
        first_ancestor(class)->type == ZEND_USER_CLASS) {
        take_over_cloning(class);
    }
}

/* zend_object_make_lazy() does not call a class's creator, and destructs an object that it resets.
 */
#define LAZY_MAKERS(X) X(newlazyghost) X(newlazyproxy) X(resetaslazyghost) X(resetaslazyproxy)
#define DEFINE_LAZY_MAKER(name)                                                                    \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        adopt_lazy_object(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                       \
    }
#define WRAP_LAZY_MAKER(name) php_scope_wrap(reflection, #name, wrap_##name, &engine_##name);

static ZEND_NAMED_FUNCTION(adopt_lazy_object)
{
    if (!EG(exception)) {
        bool is_new = Z_TYPE_P(return_value) == IS_OBJECT;
        php_scope_adopt_object(Z_OBJ_P(is_new ? return_value : ZEND_CALL_ARG(execute_data, 1)));
    }
}
LAZY_MAKERS(DEFINE_LAZY_MAKER)

/* ---- Life ---- */

static void define_copies(zend_internal_function *copies, zend_string *name, zif_handler handler)
{
    for (zend_internal_function *copy = copies; copy < copies + COPY_COUNT; copy++) {
        copy->type = ZEND_INTERNAL_FUNCTION;
        copy->fn_flags = ZEND_ACC_PUBLIC;
        copy->function_name = name;
        copy->handler = handler;
    }
}

static bool prepare(void)
{
    destructor_name = zend_string_init_interned(ZEND_STRL(ZEND_DESTRUCTOR_FUNC_NAME), true);
    clone_name = zend_string_init_interned(ZEND_STRL(ZEND_CLONE_FUNC_NAME), true);
    define_copies(destructors, destructor_name, destruct);
    define_copies(cloners, clone_name, finish_clone);
    php_scope_on_creation[PHP_SCOPE_FOR_MAKERS] = php_scope_adopt_object;
    sealed_handlers = std_object_handlers;
    sealed_handlers.clone_obj = clone_sealed;
    zend_class_entry *reflection = php_scope_find_class("reflectionclass");
    LAZY_MAKERS(WRAP_LAZY_MAKER)
    return true;
}

const php_scope_feature php_scope_stand_ins_feature = {.startup = prepare};
