/* The engine tells nobody when an object is made or destructed. So once a script serves, a class
 * with a destructor gets three stand-ins: for creating, cloning and destructing. Other classes, and
 * other scripts, pay nothing. */
#include "makers.h"

#include "../engine/once.h"
#include "aside.h"
#include "client/safe_points.h"
#include "request_state.h"
#include "stop.h"

#include "zend_observer.h"

#include <sys/mman.h>

bool (*php_scope_destruct_elsewhere)(zend_object *object, php_scope_maker maker);

static __typeof__(zend_compile_file) next_compile_file;
static __typeof__(zend_compile_string) next_compile_string;

/* One stays behind if no destructor runs, so it names the class that it is for. */
typedef struct note {
    php_scope_maker maker;
    const zend_class_entry *class;
} note;

ZEND_TLS note *notes; /* by object handle */
ZEND_TLS uint32_t capacity;
ZEND_TLS HashTable running; /* requests that have made any, by number */
ZEND_TLS zend_ulong last_listed;
ZEND_TLS zend_ulong (*current_instance)(void);

/* ---- The table ---- */

php_scope_maker php_scope_current_maker(void)
{
    return (php_scope_maker){
        .is_known = true,
        .request = php_scope_current_request ? php_scope_current_request->number : 0,
        .instance = current_instance ? current_instance() : 0,
    };
}

php_scope_request *php_scope_request_of_maker(php_scope_maker maker)
{
    return zend_hash_index_find_ptr(&running, maker.request);
}

static void note_maker(const zend_object *object)
{
    if (UNEXPECTED(object->handle >= capacity)) {
        uint32_t size = EG(objects_store).size;
        notes = safe_perealloc(notes, size, sizeof(*notes), 0, true);
        memset(notes + capacity, 0, (size - capacity) * sizeof(*notes));
        capacity = size;
    }
    php_scope_maker maker = php_scope_current_maker();
    notes[object->handle] = (note){maker, object->ce};
    php_scope_request *request = php_scope_current_request;
    if (request && maker.request != last_listed && request->phase < PHP_SCOPE_ENDED) {
        zend_hash_index_update_ptr(&running, maker.request, request);
        last_listed = maker.request;
    }
}

static php_scope_maker maker_of(const zend_object *object)
{
    bool is_noted = object->handle < capacity && notes[object->handle].class == object->ce;
    return is_noted ? notes[object->handle].maker : (php_scope_maker){0};
}

static void unlist_request(php_scope_request *request)
{
    if (zend_hash_num_elements(&running)) {
        zend_hash_index_del(&running, (php_scope_maker){.request = request->number}.request);
    }
}

/* ---- The stand-ins ---- */

static const zend_class_entry *internal_ancestor(const zend_class_entry *class)
{
    while (class && class->type != ZEND_INTERNAL_CLASS) {
        class = class->ce_flags & ZEND_ACC_RESOLVED_PARENT ? class->parent : NULL;
    }
    return class;
}

static void track_clones(zend_class_entry *class);

static zend_object *create(zend_class_entry *class)
{
    const zend_class_entry *ancestor = internal_ancestor(class);
    zend_object *object = NULL;
    if (ancestor && ancestor->create_object) {
        object = ancestor->create_object(class);
    } else {
        object = zend_objects_new(class);
        object_properties_init(object, class);
    }
    if (php_scope_is_serving) {
        note_maker(object);
        /* Only an object shows whether its kind can be cloned. */
        if (UNEXPECTED(!class->clone) && object->handlers->clone_obj) {
            track_clones(class);
        }
    }
    return object;
}

static zend_string *destructor_name;
static zend_string *clone_name;

static void call_method(zend_object *object, zend_string *name)
{
    zend_function *method = zend_hash_find_ptr(&object->ce->function_table, name);
    if (method) {
        zend_call_known_instance_method_with_0_params(method, object, NULL);
    }
}

void php_scope_call_destructor(zend_object *object)
{
    call_method(object, destructor_name);
}

/* With the stand-in's frame out of the chain, backtraces and errors are as without it. */
static void call_in_place(zend_execute_data *execute_data, zend_string *name)
{
    EG(current_execute_data) = EX(prev_execute_data);
    call_method(Z_OBJ(EX(This)), name);
    EG(current_execute_data) = execute_data;
}

static void track_class(zend_class_entry *class);

static ZEND_NAMED_FUNCTION(destruct)
{
    (void)return_value;
    zend_object *object = Z_OBJ(EX(This));
    php_scope_maker maker = maker_of(object);
    if (maker.is_known) {
        notes[object->handle].class = NULL;
    } else if (php_scope_is_serving) {
        /* ZEND_DECLARE_ANON_CLASS tells no observer, and gives a class its parent's `create`. */
        track_class(object->ce);
    }
    if (!maker.is_known || !php_scope_destruct_elsewhere(object, maker)) {
        call_in_place(execute_data, destructor_name);
    }
    if (UNEXPECTED(EG(exception))) {
        php_scope_note_replaced_exit();
    }
}

static ZEND_NAMED_FUNCTION(finish_clone)
{
    (void)return_value;
    if (php_scope_is_serving) {
        note_maker(Z_OBJ(EX(This)));
    }
    call_in_place(execute_data, clone_name);
}

static zend_internal_function destructor = {
    .type = ZEND_INTERNAL_FUNCTION, .fn_flags = ZEND_ACC_PUBLIC, .handler = destruct};
static zend_internal_function cloner = {
    .type = ZEND_INTERNAL_FUNCTION, .fn_flags = ZEND_ACC_PUBLIC, .handler = finish_clone};

/* zend_object_make_lazy() does not call a class's `create`. */
#define DEFINE_LAZY_MAKER(name)                                                                    \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        note_lazy_object(return_value);                                                            \
    }

static void note_lazy_object(const zval *made)
{
    if (php_scope_is_serving && Z_TYPE_P(made) == IS_OBJECT &&
        Z_OBJCE_P(made)->create_object == create) {
        note_maker(Z_OBJ_P(made));
    }
}
DEFINE_LAZY_MAKER(ghost)
DEFINE_LAZY_MAKER(proxy)

/* ---- Giving them to classes ---- */

/* Every process that shares opcache's memory has this extension at the same address. */
static void make_writable(zend_class_entry *class)
{
    if ((class->ce_flags & ZEND_ACC_IMMUTABLE) && INI_BOOL("opcache.protect_memory")) {
        size_t offset = (uintptr_t) class % (size_t)sysconf(_SC_PAGESIZE);
        mprotect((char *)class - offset, offset + sizeof(*class), PROT_READ | PROT_WRITE);
    }
}

static void track_clones(zend_class_entry *class)
{
    make_writable(class);
    class->clone = (zend_function *)&cloner;
}

/* The engine judges the caller of any other by the method's own class. */
static bool is_public(const zend_function *method)
{
    return method->common.fn_flags & ZEND_ACC_PUBLIC;
}

static void track_class(zend_class_entry *class)
{
    bool has_destructor = class->destructor && is_public(class->destructor);
    bool is_guarded = current_instance && (class->ce_flags & ZEND_ACC_USE_GUARDS);
    if (!(has_destructor || is_guarded) || class->type != ZEND_USER_CLASS ||
        (class->ce_flags & (ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT))) {
        return;
    }
    const zend_class_entry *ancestor = internal_ancestor(class);
    if (class->create_object != create &&
        class->create_object != (ancestor ? ancestor->create_object : NULL)) {
        return;
    }
    make_writable(class);
    class->create_object = create;
    /* Without a __clone(), it may yet inherit one, or be of a kind that cannot be cloned. */
    if (class->clone ? is_public(class->clone) : (class->ce_flags & ZEND_ACC_LINKED) && !ancestor) {
        track_clones(class);
    }
    if (has_destructor) {
        class->destructor = (zend_function *)&destructor;
    }
}

static void on_class_linked(zend_class_entry *class, zend_string *name)
{
    (void)name;
    if (php_scope_is_serving) {
        track_class(class);
    }
}

/* Observers do not hear of anonymous classes. */
static void track_classes_from(uint32_t first)
{
    const HashTable *classes = EG(class_table);
    for (uint32_t i = first; php_scope_is_serving && i < classes->nNumUsed; i++) {
        const zval *entry = &classes->arData[i].val;
        if (Z_TYPE_P(entry) == IS_PTR &&
            (Z_CE_P(entry)->ce_flags & (ZEND_ACC_LINKED | ZEND_ACC_ANON_CLASS))) {
            track_class(Z_CE_P(entry));
        }
    }
}

static zend_op_array *compile_and_track_file(zend_file_handle *file, int type)
{
    uint32_t first = EG(class_table)->nNumUsed;
    zend_op_array *code = next_compile_file(file, type);
    track_classes_from(first);
    return code;
}

static zend_op_array *compile_and_track_string(zend_string *source, const char *name,
                                               zend_compile_position position)
{
    uint32_t first = EG(class_table)->nNumUsed;
    zend_op_array *code = next_compile_string(source, name, position);
    track_classes_from(first);
    return code;
}

/* ---- Instances ---- */

static bool is_of_current_instance(zend_object *object)
{
    php_scope_maker maker = maker_of(object);
    php_scope_maker current = php_scope_current_maker();
    return object->ce->create_object == create && maker.is_known && maker.instance &&
           maker.instance == current.instance;
}

void php_scope_track_instances(zend_ulong (*current)(void))
{
    current_instance = current;
    track_classes_from(0);
}

/* ---- Life ---- */

static bool prepare(void)
{
    destructor.function_name = destructor_name =
        zend_string_init_interned(ZEND_STRL(ZEND_DESTRUCTOR_FUNC_NAME), true);
    cloner.function_name = clone_name =
        zend_string_init_interned(ZEND_STRL(ZEND_CLONE_FUNC_NAME), true);
    php_scope_is_private_object = is_of_current_instance;
    zend_class_entry *reflection = php_scope_find_class("reflectionclass");
    php_scope_wrap(reflection, "newlazyghost", wrap_ghost, &engine_ghost);
    php_scope_wrap(reflection, "newlazyproxy", wrap_proxy, &engine_proxy);
    if (PHP_SCOPE_OBSERVES_FROM_STARTUP) {
        zend_observer_class_linked_register(on_class_linked);
    }
    return true;
}

static void begin_tracking(void)
{
    static const php_scope_request_state kind = {.end = unlist_request};
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_compile_file, compile_and_track_file, next_compile_file);
        PHP_SCOPE_CHAIN(zend_compile_string, compile_and_track_string, next_compile_string);
        if (!PHP_SCOPE_OBSERVES_FROM_STARTUP) {
            zend_observer_class_linked_register(on_class_linked);
        }
    }
    zend_hash_init(&running, 0, NULL, NULL, true);
    php_scope_add_request_state(&kind);
    track_classes_from(0);
    for (uint32_t handle = 1; handle < EG(objects_store).top; handle++) {
        const zend_object *object = EG(objects_store).object_buckets[handle];
        if (IS_OBJ_VALID(object) && object->ce->create_object == create) {
            note_maker(object);
        }
    }
}

static void forget_makers(void)
{
    if (running.nTableSize) {
        zend_hash_destroy(&running);
        running = (HashTable){0};
    }
    pefree(notes, true);
    notes = NULL;
    capacity = 0;
    last_listed = 0;
    current_instance = NULL;
}

const php_scope_feature php_scope_makers_feature = {
    .startup = prepare,
    .first_use = begin_tracking,
    .post_deactivate = forget_makers,
};
