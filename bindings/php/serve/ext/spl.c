/* spl_filesystem_object_create_type(), _create_info() and ArrayObject::getIterator() make objects
 * of the user's classes without calling their creators. */
#include "../aside.h"
#include "../stand_ins.h"

static zend_object_iterator *(*engine_get_iterator)(zend_class_entry *class, zval *object,
                                                    int by_reference);
static zval *(*engine_get_current)(zend_object_iterator *iterator);
static zend_object_iterator_funcs adopting_functions;

/* An iterator may give itself. */
static void adopt(const zval *result, const zval *source)
{
    if (result && Z_TYPE_P(result) == IS_OBJECT && Z_OBJ_P(result) != Z_OBJ_P(source)) {
        php_scope_adopt_object(Z_OBJ_P(result));
    }
}

#define FACTORIES(X) X(getfileinfo) X(getpathinfo) X(openfile) X(current) X(getiterator)
#define DEFINE_FACTORY(name)                                                                       \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
        adopt(return_value, ZEND_THIS);                                                            \
    }
FACTORIES(DEFINE_FACTORY)

static zval *get_current(zend_object_iterator *iterator)
{
    zval *current = engine_get_current(iterator);
    adopt(current, &iterator->data);
    return current;
}

static zend_object_iterator *get_iterator(zend_class_entry *class, zval *object, int by_reference)
{
    zend_object_iterator *iterator = engine_get_iterator(class, object, by_reference);
    if (iterator && php_scope_is_serving) {
        static bool is_copied;
        if (!__atomic_load_n(&is_copied, __ATOMIC_ACQUIRE)) {
            zend_object_iterator_funcs functions = *iterator->funcs;
            engine_get_current = functions.get_current_data;
            functions.get_current_data = get_current;
            adopting_functions = functions;
            __atomic_store_n(&is_copied, true, __ATOMIC_RELEASE);
        }
        iterator->funcs = &adopting_functions;
    }
    return iterator;
}

/* Each class has copies of its parent's methods. */
static bool wrap_factories(void)
{
    static const char *const names[] = {
        "splfileinfo",        "splfileobject", "spltempfileobject",
        "directoryiterator",  "globiterator",  "recursivedirectoryiterator",
        "filesystemiterator", "phar",          "phardata",
        "pharfileinfo",
    };
    const zend_class_entry *tree = php_scope_find_class("filesystemiterator");
    engine_get_iterator = tree->get_iterator;
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        zend_class_entry *class = php_scope_find_class(names[i]);
        if (!class) {
            continue;
        }
        php_scope_wrap(class, "getfileinfo", wrap_getfileinfo, &engine_getfileinfo);
        php_scope_wrap(class, "getpathinfo", wrap_getpathinfo, &engine_getpathinfo);
        php_scope_wrap(class, "openfile", wrap_openfile, &engine_openfile);
        if (class->get_iterator == engine_get_iterator) {
            class->get_iterator = get_iterator;
            php_scope_wrap(class, "current", wrap_current, &engine_current);
        }
    }
    php_scope_wrap(php_scope_find_class("arrayobject"), "getiterator", wrap_getiterator,
                   &engine_getiterator);
    return true;
}

const php_scope_feature php_scope_ext_spl_feature = {.module = "spl", .startup = wrap_factories};
