/* The Scope class. */
#include "scope_object.h"

#include "../engine/objects.h"

zend_class_entry *php_scope_ce;
PHP_SCOPE_PER_THREAD zend_object *php_scope_root_object_template;
PHP_SCOPE_PER_THREAD const scope_t *php_scope_interrupted_template;
PHP_SCOPE_PER_THREAD void (*php_scope_creation_hook_template)(scope_t *scope);

static zend_object_handlers handlers;

static php_scope_object *allocate_object(void)
{
    /* The class has no properties, so the object needs no table for them. */
    return emalloc(offsetof(php_scope_object, std.properties_table));
}

static zend_object *finish_object(php_scope_object *object)
{
    php_scope_object_init(&object->std, php_scope_ce, &handlers);
    /* See php_scope_finalize_again(). */
    GC_ADD_FLAGS(&object->std, php_scope_has_finalizers ? 0 : IS_OBJ_DESTRUCTOR_CALLED);
    return &object->std;
}

zend_object *php_scope_object_of(scope_t *scope)
{
    if (scope != php_scope_root()) {
        return php_scope_owner(scope);
    }
    if (!php_scope_root_object) {
        php_scope_root_object = finish_object(allocate_object());
    }
    return php_scope_root_object;
}

/* Shutdown empties the objects that still have references, and leaves their memory. */
static void free_root_object(void)
{
    if (php_scope_root_object) {
        efree((char *)php_scope_root_object - handlers.offset);
        php_scope_root_object = NULL;
    }
}

const php_scope_feature php_scope_root_object_feature = {.post_deactivate = free_root_object};

static zend_object *create_object(zend_class_entry *ce)
{
    (void)ce;
    if (UNEXPECTED(!php_scope_in_use)) {
        php_scope_layer_begin_use(&php_scope_base_layer);
        php_scope_in_use = true;
    }
    php_scope_object *object = allocate_object();
    scope_status_t status = scope_init(&php_scope_runtime, &object->scope);
    if (UNEXPECTED(status != SCOPE_OK)) {
        /* Every later call on it then fails, as on a destroyed scope. */
        memset(&object->scope, 0, sizeof(object->scope));
        php_scope_check(status);
    } else if (UNEXPECTED(EG(full_tables_cleanup))) {
        php_scope_layer_check_modules(&php_scope_base_layer);
    }
    if (UNEXPECTED(php_scope_creation_hook)) {
        php_scope_creation_hook(&object->scope);
    }
    return finish_object(object);
}

static void free_object(zend_object *object)
{
    /* First, so that the destructors below cannot reach it through a weak reference. */
    php_scope_object_dtor(object);
    scope_t *scope = php_scope_of(object);
    if (scope != php_scope_root() && UNEXPECTED(scope_destroy(scope) == SCOPE_ERROR_IN_USE)) {
        /* Shutdown frees scopes that a fatal error left entered. */
        scope_runtime_abandon(&php_scope_runtime);
        scope_destroy(scope);
    }
}

typedef struct gc_visitor {
    scope_visitor_t visitor;
    zend_get_gc_buffer *buffer;
} gc_visitor;

static void report_value(scope_visitor_t *visitor, void *value)
{
    zend_get_gc_buffer_add_zval(((gc_visitor *)visitor)->buffer, value);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    gc_visitor gc = {{.value = report_value, .counts_references = true},
                     zend_get_gc_buffer_create()};
    if (object != php_scope_root_object && php_scope_of(object) != php_scope_interrupted) {
        scope_visit(php_scope_of(object), &gc.visitor);
    }
    zend_get_gc_buffer_use(gc.buffer, table, count);
    return NULL;
}

void php_scope_init_class(zend_class_entry *ce, zend_object_dtor_obj_t destruct)
{
    php_scope_ce = ce;
    ce->create_object = create_object;
    handlers = std_object_handlers;
    handlers.offset = offsetof(php_scope_object, std);
    handlers.clone_obj = NULL;
    handlers.compare = php_scope_compare_identities;
    handlers.dtor_obj = destruct;
    handlers.free_obj = free_object;
    handlers.get_gc = get_gc;
}

ZEND_METHOD(Scope, __construct)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
}

ZEND_METHOD(Scope, getCurrent)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_OBJ_COPY(php_scope_object_of(php_scope_current()));
}

ZEND_METHOD(Scope, getRootScope)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_OBJ_COPY(php_scope_object_of(php_scope_root()));
}
