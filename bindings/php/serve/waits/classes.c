#include "classes.h"

static php_scope_known_class *all_classes;

static php_scope_known_class *known_class(const zend_class_entry *ce)
{
    php_scope_known_class *class = all_classes;
    for (ce = php_scope_base_of(ce); class->ce != ce;) {
        class = class->next;
    }
    return class;
}

const php_scope_known_class *php_scope_class_of(const php_scope_kind *kind, const zval *value)
{
    if (Z_TYPE_P(value) != IS_OBJECT) {
        return NULL;
    }
    const zend_class_entry *base = php_scope_base_of(Z_OBJCE_P(value));
    const php_scope_known_class *class = kind->classes;
    while (class->name && class->ce != base) {
        class ++;
    }
    return class->name ? class : NULL;
}

/* ---- For rules ---- */

static bool uses_value(php_scope_call_guard *guard, const zval *value)
{
    const php_scope_known_class *class = php_scope_class_of(guard->rule->kind, value);
    return !class || php_scope_uses_connection(guard, Z_OBJ_P(value), class->is_primary);
}

bool php_scope_uses_arguments(php_scope_call_guard *guard)
{
    return uses_value(guard, &guard->frame->This) &&
           uses_value(guard, php_scope_argument(guard, 1)) &&
           uses_value(guard, php_scope_argument(guard, 2));
}

bool php_scope_uses_own_object(php_scope_call_guard *guard)
{
    /* Any function can read a property or iterate, and most do not expect to be suspended. */
    const zend_function *function = guard->frame ? guard->frame->func : NULL;
    guard->must_block |= !function || !ZEND_USER_CODE(function->type);
    return php_scope_uses_connection(guard, guard->object,
                                     known_class(guard->object->ce)->is_primary);
}

void php_scope_after_opening(php_scope_call_guard *guard, zval *result)
{
    const zval *places[] = {&guard->frame->This, php_scope_argument(guard, 1), result};
    zend_object *opened = NULL;
    for (size_t i = 0; !opened && i < sizeof(places) / sizeof(places[0]); i++) {
        const php_scope_known_class *class = php_scope_class_of(guard->rule->kind, places[i]);
        opened = class && class->is_primary ? Z_OBJ_P(places[i]) : NULL;
    }
    php_scope_settle_connection(guard->rule->kind, guard->connection, opened);
}

/* ---- Making and freeing ---- */

static zend_object *own(const php_scope_known_class *class, zend_object *object)
{
    const php_scope_kind *kind = class->rule->kind;
    if (php_scope_guards_are_on && php_scope_current_instance) {
        php_scope_settle_connection(kind, php_scope_new_connection(kind), object);
    }
    return object;
}

static zend_object *create_owned(zend_class_entry *ce)
{
    const php_scope_known_class *class = known_class(ce);
    return own(class, class->create(ce));
}

static zend_object *clone_owned(zend_object *object)
{
    const php_scope_known_class *class = known_class(object->ce);
    /* The engine needs an object even if we refuse. */
    bool is_refused =
        php_scope_guards_are_on && !php_scope_run_under(class->rule, object, NULL, NULL);
    return own(class, is_refused ? class->create(object->ce) : class->engine.clone_obj(object));
}

static void leave_orphan(const php_scope_known_class *class, zend_object *object,
                         php_scope_connection *connection)
{
    size_t offset = ZEND_MM_ALIGNED_SIZE(sizeof(php_scope_orphan)) + object->handlers->offset;
    php_scope_orphan *orphan = ecalloc(1, offset + sizeof(zend_object));
    orphan->free = class->free_remains;
    orphan->remains = (zend_object *)((char *)orphan + offset);
    /* zend_object_std_dtor() has nothing to do for it. */
    orphan->remains->ce = zend_standard_class_def;
    orphan->remains->handlers = object->handlers;
    php_scope_list_append(&connection->orphans, &orphan->in_connection);
    class->free_but(object, orphan->remains, class->engine.free_obj);
}

/* What it says to its server is no part of a call that happens to drop it, and blocks. */
static void free_when_idle(zend_object *object)
{
    const php_scope_known_class *class = known_class(object->ce);
    if (!php_scope_guards_are_on) {
        class->engine.free_obj(object);
        return;
    }
    php_scope_call_guard *guard = php_scope_current_guard;
    php_scope_connection *connection =
        class->free_but ? php_scope_connection_with(class->rule->kind->handle_of(object)) : NULL;
    php_scope_current_guard = NULL;
    if (connection && (php_scope_is_connection_busy(connection) ||
                       (class->waits_when_freed && class->waits_when_freed(object)))) {
        leave_orphan(class, object, connection);
    } else {
        if (connection && !connection->kind->buries_before_calls) {
            php_scope_bury_orphans(connection, NULL);
        }
        class->engine.free_obj(object);
    }
    php_scope_current_guard = guard;
}

/* ---- Properties and offsets ---- */

/* The handlers to go on with, or NULL after throwing. */
static const zend_object_handlers *admit_reader(zend_object *object)
{
    const php_scope_known_class *class = known_class(object->ce);
    return !php_scope_guards_are_on || php_scope_run_under(class->rule, object, NULL, NULL)
               ? &class->engine
               : NULL;
}

/* Waiting for a turn lets other code drop the object. */
#define READ_IN_TURN(type, handler, refusal, ...)                                                  \
    GC_ADDREF(object);                                                                             \
    const zend_object_handlers *engine = admit_reader(object);                                     \
    type answer = engine ? engine->handler(object, __VA_ARGS__) : (refusal);                       \
    OBJ_RELEASE(object);                                                                           \
    return answer

static zval *read_property(zend_object *object, zend_string *name, int type, void **cache,
                           zval *value)
{
    READ_IN_TURN(zval *, read_property, &EG(uninitialized_zval), name, type, cache, value);
}

static zval *read_dimension(zend_object *object, zval *offset, int type, zval *value)
{
    READ_IN_TURN(zval *, read_dimension, NULL, offset, type, value);
}

static int has_property(zend_object *object, zend_string *name, int check, void **cache)
{
    READ_IN_TURN(int, has_property, 0, name, check, cache);
}

static int has_dimension(zend_object *object, zval *offset, int check)
{
    READ_IN_TURN(int, has_dimension, 0, offset, check);
}

/* var_dump() and its like cannot be suspended, and see nothing of what is busy. */
static zend_array *get_properties_for(zend_object *object, zend_prop_purpose purpose)
{
    const php_scope_known_class *class = known_class(object->ce);
    const php_scope_connection *connection =
        php_scope_guards_are_on ? php_scope_connection_with(class->rule->kind->handle_of(object))
                                : NULL;
    if (connection && php_scope_is_connection_busy(connection)) {
        return zend_new_array(0);
    }
    return class->engine.get_properties_for ? class->engine.get_properties_for(object, purpose)
                                            : zend_std_get_properties_for(object, purpose);
}

/* ---- foreach ---- */

typedef struct step {
    const php_scope_known_class *class;
    zend_class_entry *ce;
    zval object;
    int by_reference;
    zend_object_iterator *iterator;
} step;

static void take_step(step *next, void (*body)(void *))
{
    if (!php_scope_guards_are_on) {
        body(next);
        return;
    }
    Z_ADDREF(next->object);
    php_scope_run_under(next->class->rule, Z_OBJ(next->object), body, next);
    zval_ptr_dtor(&next->object);
}

static void step_iterator(zend_object_iterator *iterator, void (*body)(void *))
{
    step next = {known_class(Z_OBJCE(iterator->data)), .object = iterator->data,
                 .iterator = iterator};
    take_step(&next, body);
}

static void engine_move_forward(void *argument)
{
    const step *next = argument;
    next->class->engine_iterator->move_forward(next->iterator);
}

static void engine_rewind(void *argument)
{
    const step *next = argument;
    next->class->engine_iterator->rewind(next->iterator);
}

static void engine_get_iterator(void *argument)
{
    step *next = argument;
    next->iterator = next->class->get_iterator(next->ce, &next->object, next->by_reference);
}

static void move_forward(zend_object_iterator *iterator)
{
    step_iterator(iterator, engine_move_forward);
}

static void rewind_iterator(zend_object_iterator *iterator)
{
    step_iterator(iterator, engine_rewind);
}

static zend_object_iterator *get_iterator(zend_class_entry *ce, zval *object, int by_reference)
{
    php_scope_known_class *class = known_class(ce);
    step first = {class, ce, *object, by_reference, NULL};
    take_step(&first, engine_get_iterator);
    if (!first.iterator) {
        return NULL;
    }
    /* Threads that race here write the same. */
    if (!__atomic_load_n(&class->engine_iterator, __ATOMIC_ACQUIRE)) {
        zend_object_iterator_funcs guarded = *first.iterator->funcs;
        guarded.move_forward = move_forward;
        guarded.rewind = guarded.rewind ? rewind_iterator : NULL;
        class->iterator = guarded;
        __atomic_store_n(&class->engine_iterator, first.iterator->funcs, __ATOMIC_RELEASE);
    }
    first.iterator->funcs = &class->iterator;
    return first.iterator;
}

/* ---- Setting up ---- */

/* zend_disable_class() has taken its methods and its handlers away. */
static zend_class_entry *find_working_class(const char *name)
{
    const zend_ini_entry *disabled = php_scope_ini_entry("disable_classes");
    const char *names = disabled && disabled->value ? ZSTR_VAL(disabled->value) : "";
    for (size_t length = 0; *names; names += length ? length : 1) {
        length = strcspn(names, ", ");
        if (zend_binary_strcasecmp(names, length, name, strlen(name)) == 0) {
            return NULL;
        }
    }
    return php_scope_find_class(name);
}

void php_scope_learn_classes(const php_scope_rule *rule)
{
    for (php_scope_known_class *class = rule->kind->classes; class->name; class ++) {
        zend_class_entry *ce = class->ce = find_working_class(class->name);
        if (!ce) {
            continue;
        }
        class->rule = rule;
        class->next = all_classes;
        all_classes = class;
        class->create = ce->create_object;
        class->get_iterator = ce->get_iterator;
        if (class->is_owned_when_made) {
            ce->create_object = create_owned;
        }
        if (ce->get_iterator) {
            ce->get_iterator = get_iterator;
        }
    }
}

/* A sample is the only way to the handlers of an extension. */
static zend_object_handlers *handlers_of(const php_scope_known_class *class)
{
    zend_object *sample = class->create(class->ce);
    zend_object_handlers *handlers = (zend_object_handlers *)sample->handlers;
    OBJ_RELEASE(sample);
    return handlers;
}

static void adapt_class(php_scope_known_class *class)
{
    zend_object_handlers *handlers = handlers_of(class);
    class->engine = *handlers;
    if (class->talks_when_freed) {
        handlers->free_obj = free_when_idle;
    }
    if (class->is_owned_when_made && handlers->clone_obj) {
        handlers->clone_obj = clone_owned;
    }
    if (class->reads_connection) {
        handlers->read_property = read_property;
        handlers->read_dimension = read_dimension;
        handlers->has_property = has_property;
        handlers->has_dimension = has_dimension;
        handlers->get_properties_for = get_properties_for;
    }
    if (class->adapt) {
        class->adapt(handlers);
    }
}

void php_scope_adapt_classes(void)
{
    for (php_scope_known_class *class = all_classes; class; class = class->next) {
        if (class->talks_when_freed || class->reads_connection || class->adapt) {
            adapt_class(class);
        }
    }
}

void php_scope_forget_classes(void)
{
    all_classes = NULL;
}
