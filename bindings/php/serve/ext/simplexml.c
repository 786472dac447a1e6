/* php_sxe_object_new() makes objects of the user's classes without calling their creators. */
#include "../../engine/once.h"
#include "../aside.h"
#include "../stand_ins.h"

static zend_object_handlers engine;
static zend_object_iterator *(*engine_get_iterator)(zend_class_entry *class, zval *object,
                                                    int by_reference);
static zval *(*engine_get_current)(zend_object_iterator *iterator);
static zend_object_iterator_funcs adopting_functions;

static zval *adopt(zval *result);

static HashTable *adopt_elements(HashTable *table)
{
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (table, element) {
        adopt(element);
    }
    ZEND_HASH_FOREACH_END();
    return table;
}

static zval *adopt(zval *result)
{
    if (result && Z_TYPE_P(result) == IS_OBJECT) {
        php_scope_adopt_object(Z_OBJ_P(result));
    } else if (result && Z_TYPE_P(result) == IS_ARRAY) {
        adopt_elements(Z_ARR_P(result));
    }
    return result;
}

/* ---- Functions and methods ---- */

#define FUNCTIONS(X) X(simplexml_import_dom) X(simplexml_load_file) X(simplexml_load_string)
#define METHODS(X) X(addchild) X(attributes) X(children) X(current) X(getchildren) X(xpath)
#define DEFINE_FACTORY(name)                                                                       \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        if (php_scope_is_serving) {                                                                \
            adopt(return_value);                                                                   \
        }                                                                                          \
    }
FUNCTIONS(DEFINE_FACTORY)
METHODS(DEFINE_FACTORY)

/* ---- Operators ---- */

static zval *get_current(zend_object_iterator *iterator)
{
    return adopt(engine_get_current(iterator));
}

static zend_object_iterator *get_iterator(zend_class_entry *class, zval *object, int by_reference)
{
    zend_object_iterator *iterator = engine_get_iterator(class, object, by_reference);
    if (iterator && class->destructor && adopting_functions.get_current_data) {
        iterator->funcs = &adopting_functions;
    }
    return iterator;
}

static zval *read_property(zend_object *object, zend_string *name, int type, void **cache,
                           zval *result)
{
    return adopt(engine.read_property(object, name, type, cache, result));
}

static zval *find_property(zend_object *object, zend_string *name, int type, void **cache)
{
    return adopt(engine.get_property_ptr_ptr(object, name, type, cache));
}

static zval *read_dimension(zend_object *object, zval *offset, int type, zval *result)
{
    return adopt(engine.read_dimension(object, offset, type, result));
}

static HashTable *get_properties(zend_object *object)
{
    HashTable *properties = engine.get_properties(object);
    return properties && object->ce->destructor ? adopt_elements(properties) : properties;
}

static zend_object *clone_element(zend_object *object)
{
    zend_object *copy = engine.clone_obj(object);
    php_scope_adopt_object(copy);
    return copy;
}

static void hook_sample(zval *sample)
{
    zend_object_handlers *handlers = (zend_object_handlers *)Z_OBJ_HT_P(sample);
    PHP_SCOPE_CHAIN(handlers->read_property, read_property, engine.read_property);
    PHP_SCOPE_CHAIN(handlers->get_property_ptr_ptr, find_property, engine.get_property_ptr_ptr);
    PHP_SCOPE_CHAIN(handlers->read_dimension, read_dimension, engine.read_dimension);
    PHP_SCOPE_CHAIN(handlers->get_properties, get_properties, engine.get_properties);
    PHP_SCOPE_CHAIN(handlers->clone_obj, clone_element, engine.clone_obj);

    zend_object_iterator *iterator = engine_get_iterator(Z_OBJCE_P(sample), sample, false);
    adopting_functions = *iterator->funcs;
    adopting_functions.get_current_data = NULL;
    engine_get_current = iterator->funcs->get_current_data;
    __atomic_store_n(&adopting_functions.get_current_data, get_current, __ATOMIC_SEQ_CST);
    zend_iterator_dtor(iterator);
}

static void hook_operators(void)
{
    static bool is_hooked;
    zend_class_entry *class = php_scope_find_class("simplexmlelement");
    /* zend_disable_class() takes its iterator away, and gives its objects the standard handlers. */
    if (class->get_iterator && php_scope_is_first_time(&is_hooked)) {
        zval sample;
        object_init_ex(&sample, class);
        hook_sample(&sample);
        zval_ptr_dtor(&sample);
    }
}

/* Each class has copies of its parent's methods. */
static void wrap_methods(zend_class_entry *class)
{
#define WRAP(name) php_scope_wrap(class, #name, wrap_##name, &engine_##name);
    METHODS(WRAP)
    engine_get_iterator = class->get_iterator;
    class->get_iterator = get_iterator;
}

static bool wrap_factories(void)
{
#define WRAP_FUNCTION(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    FUNCTIONS(WRAP_FUNCTION)
    wrap_methods(php_scope_find_class("simplexmlelement"));
    wrap_methods(php_scope_find_class("simplexmliterator"));
    return true;
}

const php_scope_feature php_scope_ext_simplexml_feature = {
    .module = "simplexml",
    .startup = wrap_factories,
    .first_use = hook_operators,
};
