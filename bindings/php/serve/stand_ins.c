#include "stand_ins.h"

#include "aside.h"
#include "stop.h"

#include <sys/mman.h>

bool (*php_scope_destruct_elsewhere)(zend_object *object, php_scope_maker maker);
PHP_SCOPE_PER_THREAD void (*php_scope_object_creation_hook_template)(zend_object *object);

static zend_string *destructor_name;
static zend_string *clone_name;

static bool is_public(const zend_function *method)
{
    return method->common.fn_flags & ZEND_ACC_PUBLIC;
}

/* Every process that shares opcache's memory has this extension at the same address. */
static void make_writable(zend_class_entry *class)
{
    if ((class->ce_flags & ZEND_ACC_IMMUTABLE) && INI_BOOL("opcache.protect_memory")) {
        size_t offset = (uintptr_t) class % (size_t)sysconf(_SC_PAGESIZE);
        mprotect((char *)class - offset, offset + sizeof(*class), PROT_READ | PROT_WRITE);
    }
}

static zend_function *method_of(const zend_object *object, zend_string *name)
{
    return zend_hash_find_ptr(&object->ce->function_table, name);
}

static void call_method(zend_object *object, zend_string *name)
{
    zend_function *method = method_of(object, name);
    if (method) {
        zend_call_known_instance_method_with_0_params(method, object, NULL);
    }
}

/* With the stand-in's frame out of the chain, backtraces and errors are as without it. */
static void run_in_place(zend_execute_data *execute_data, void (*body)(zend_object *object))
{
    EG(current_execute_data) = EX(prev_execute_data);
    body(Z_OBJ(EX(This)));
    EG(current_execute_data) = execute_data;
}

/* ---- Destructing ---- */

void php_scope_call_destructor(zend_object *object)
{
    call_method(object, destructor_name);
}

/* The rule of zend_objects_destroy_object(), which sees only the public stand-in. */
static bool is_visible_destructor(const zend_object *object, const zend_function *method)
{
    zend_class_entry *caller = zend_get_executed_scope();
    return method->common.fn_flags & ZEND_ACC_PRIVATE
               ? caller == object->ce
               : zend_check_protected(zend_get_function_root_class(method), caller);
}

static void refuse_destructor(zend_object *object)
{
    uint32_t flags = method_of(object, destructor_name)->common.fn_flags;
    const char *access = flags & ZEND_ACC_PRIVATE ? "private" : "protected";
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
    const zend_function *method = method_of(object, destructor_name);
    if (UNEXPECTED(!is_public(method)) && !is_visible_destructor(object, method)) {
        run_in_place(execute_data, refuse_destructor);
    } else if (!php_scope_destruct_elsewhere(object, maker)) {
        run_in_place(execute_data, php_scope_call_destructor);
    }
    if (UNEXPECTED(EG(exception))) {
        php_scope_note_replaced_exit();
    }
}

static zend_internal_function destructor = {
    .type = ZEND_INTERNAL_FUNCTION, .fn_flags = ZEND_ACC_PUBLIC, .handler = destruct};

static void take_over_destructor(zend_class_entry *class)
{
    if (class->destructor && class->destructor != (zend_function *)&destructor) {
        make_writable(class);
        class->destructor = (zend_function *)&destructor;
    }
}

/* ---- Cloning ---- */

static void call_clone_method(zend_object *clone)
{
    call_method(clone, clone_name);
}

static ZEND_NAMED_FUNCTION(finish_clone)
{
    (void)return_value;
    php_scope_adopt_object(Z_OBJ(EX(This)));
    run_in_place(execute_data, call_clone_method);
}

static zend_internal_function cloner = {
    .type = ZEND_INTERNAL_FUNCTION, .fn_flags = ZEND_ACC_PUBLIC, .handler = finish_clone};

/* The engine and Reflection judge who may clone by the class's method, so one that is not public
 * has to stay. Such objects get these handlers instead. */
static zend_object_handlers sealed_handlers;

static zend_object *clone_sealed(zend_object *original)
{
    zend_object *clone = zend_objects_clone_obj(original);
    php_scope_adopt_object(clone);
    return clone;
}

/* Only an object shows whether its kind can be cloned. */
static void take_over_cloning(zend_object *object)
{
    zend_class_entry *class = object->ce;
    if (class->clone == (zend_function *)&cloner || !object->handlers->clone_obj) {
        return;
    }
    if (!class->clone || is_public(class->clone)) {
        make_writable(class);
        class->clone = (zend_function *)&cloner;
    } else if (object->handlers == &std_object_handlers) {
        object->handlers = &sealed_handlers;
    }
}

/* ---- Creating ---- */

typedef zend_object *(*creator)(zend_class_entry *class);

/* An internal class whose creator was replaced, for the sake of an anonymous child. */
typedef struct replaced {
    struct replaced *older;
    zend_class_entry *class;
    creator original;
} replaced;

static replaced *newest_replaced; /* of all threads */

static zend_object *create(zend_class_entry *class);

/* That of its nearest internal ancestor. NULL for plain objects. */
static creator original_creator(const zend_class_entry *class)
{
    while (class && class->type != ZEND_INTERNAL_CLASS) {
        class = class->ce_flags & ZEND_ACC_RESOLVED_PARENT ? class->parent : NULL;
    }
    creator found = class ? __atomic_load_n(&class->create_object, __ATOMIC_ACQUIRE) : NULL;
    for (const replaced *entry = newest_replaced; found == create; entry = entry->older) {
        found = entry->class == class ? entry->original : create;
    }
    return found;
}

static zend_object *create(zend_class_entry *class)
{
    creator original = original_creator(class);
    zend_object *object = original ? original(class) : zend_objects_new(class);
    if (!original) {
        object_properties_init(object, class);
    }
    php_scope_adopt_object(object);
    if (UNEXPECTED(php_scope_object_creation_hook)) {
        php_scope_object_creation_hook(object);
    }
    return object;
}

bool php_scope_has_stand_ins(const zend_class_entry *class)
{
    return class->create_object == create;
}

bool php_scope_needs_stand_ins(const zend_class_entry *class)
{
    return class->type == ZEND_USER_CLASS &&
           (class->destructor ||
            (php_scope_maker_instance && (class->ce_flags & ZEND_ACC_USE_GUARDS)));
}

void php_scope_adopt_object(zend_object *object)
{
    zend_class_entry *class = object->ce;
    if (php_scope_is_serving && class->create_object == create &&
        php_scope_needs_stand_ins(class)) {
        php_scope_note_maker(object);
        /* An anonymous class gets its traits' methods unobserved. */
        take_over_destructor(class);
        take_over_cloning(object);
    }
}

static void remember_creator(zend_class_entry *class, creator original)
{
    replaced *entry = pemalloc(sizeof(*entry), true);
    *entry = (replaced){newest_replaced, class, original};
    while (!__atomic_compare_exchange_n(&newest_replaced, &entry->older, entry, false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
}

void php_scope_give_stand_ins(zend_class_entry *class)
{
    if (class->ce_flags & (ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT | ZEND_ACC_ENUM)) {
        return;
    }
    /* Another extension's creator is left alone. */
    creator original = original_creator(class);
    if (class->create_object == original) {
        if (class->type == ZEND_INTERNAL_CLASS) {
            remember_creator(class, original);
        }
        make_writable(class);
        __atomic_store_n(&class->create_object, create, __ATOMIC_RELEASE);
    }
    if (class->create_object == create && class->type == ZEND_USER_CLASS) {
        take_over_destructor(class);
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

static bool prepare(void)
{
    destructor.function_name = destructor_name =
        zend_string_init_interned(ZEND_STRL(ZEND_DESTRUCTOR_FUNC_NAME), true);
    cloner.function_name = clone_name =
        zend_string_init_interned(ZEND_STRL(ZEND_CLONE_FUNC_NAME), true);
    sealed_handlers = std_object_handlers;
    sealed_handlers.clone_obj = clone_sealed;
    zend_class_entry *reflection = php_scope_find_class("reflectionclass");
    LAZY_MAKERS(WRAP_LAZY_MAKER)
    return true;
}

static void forget_replaced(void)
{
    while (newest_replaced) {
        replaced *entry = newest_replaced;
        newest_replaced = entry->older;
        pefree(entry, true);
    }
}

const php_scope_feature php_scope_stand_ins_feature = {
    .startup = prepare,
    .shutdown = forget_replaced,
};
