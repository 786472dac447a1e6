#include "leftovers.h"

#include "../session/session.h"
#include "../state/superglobals.h"
#include "sapi/env_variable.h"

enum { FROM_BOOT = -2 };

/* clang-format off */
static struct superglobal {
    const char *text;
    int input; /* in PG(http_globals), or -1, or FROM_BOOT */
    zend_string *name;
} superglobals[] = {
    {.text = "_GET", TRACK_VARS_GET}, {.text = "_POST", TRACK_VARS_POST},
    {.text = "_COOKIE", TRACK_VARS_COOKIE}, {.text = "_FILES", TRACK_VARS_FILES},
    {.text = "_SERVER", TRACK_VARS_SERVER}, {.text = "_REQUEST", -1}, {.text = "_SESSION", -1},
    {.text = "_ENV", FROM_BOOT},
};
/* clang-format on */

enum { SUPERGLOBAL_COUNT = sizeof(superglobals) / sizeof(superglobals[0]) };

/* A reference that a variable shares leads out of the superglobal. */
static zend_always_inline zval *own_value(zval *element)
{
    return Z_ISREF_P(element) && Z_REFCOUNT_P(element) == 1 ? Z_REFVAL_P(element) : element;
}

static zend_always_inline bool is_counted_array(const zval *value)
{
    return Z_TYPE_P(value) == IS_ARRAY && Z_REFCOUNTED_P(value);
}

static bool is_mortal(const zval *value)
{
    return Z_TYPE_P(value) == IS_OBJECT && !(Z_OBJCE_P(value)->ce_flags & ZEND_ACC_ENUM);
}

static bool has_objects(zval *value);

/* Only through a reference can an array hold itself. */
static zend_never_inline bool refers_to_objects(zval *reference)
{
    zval *value = own_value(reference);
    if (!is_counted_array(value) || Z_IS_RECURSIVE_P(value)) {
        return is_mortal(value);
    }
    Z_PROTECT_RECURSION_P(value);
    bool is_found = has_objects(value);
    Z_UNPROTECT_RECURSION_P(value);
    return is_found;
}

static bool has_objects(zval *value)
{
    if (!is_counted_array(value)) {
        return is_mortal(value);
    }
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR_P(value), element) {
        if (UNEXPECTED(Z_TYPE_P(element) >= IS_ARRAY) &&
            (Z_ISREF_P(element) ? refers_to_objects(element) : has_objects(element))) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

/* A write would have made a copy. */
static bool is_input(const zval *value, int input)
{
    if (input == FROM_BOOT) {
        return Z_TYPE_P(value) == IS_ARRAY && GC_REFCOUNT(Z_ARR_P(value)) > 1;
    }
    return input >= 0 && Z_TYPE(PG(http_globals)[input]) == IS_ARRAY &&
           Z_TYPE_P(value) == IS_ARRAY && Z_ARR_P(value) == Z_ARR(PG(http_globals)[input]);
}

/* Settles the usual case without a search of the symbol table. */
static bool has_only_input(void)
{
    zval *merged = php_scope_merged_input_if_rest_is_unchanged();
    return merged && !Z_ISREF_P(merged) && !has_objects(merged) &&
           is_input(php_scope_env_variable(), FROM_BOOT) && php_scope_session_variable_is_unset();
}

/* Returns the objects that `action` has put in the list, or NULL if there are none at all. */
static HashTable *search_superglobals(void (*action)(zval *value, HashTable *objects))
{
    HashTable *objects = NULL;
    for (size_t i = 0; i < SUPERGLOBAL_COUNT; i++) {
        zval *value = zend_hash_find_ex_ind(&EG(symbol_table), superglobals[i].name, true);
        value = value && Z_ISREF_P(value) ? Z_REFVAL_P(value) : value;
        if (value && !is_input(value, superglobals[i].input) && UNEXPECTED(has_objects(value))) {
            objects = objects ? objects : zend_new_array(0);
            action(value, objects);
        }
    }
    return objects;
}

/* Those that nothing else refers to. */
static void list_doomed(zval *value, HashTable *objects)
{
    if (!Z_REFCOUNTED_P(value) || Z_REFCOUNT_P(value) > 1) {
        return;
    }
    if (Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value)->destructor) {
        Z_ADDREF_P(zend_hash_next_index_insert_new(objects, value));
    } else if (Z_TYPE_P(value) == IS_ARRAY) {
        zval *element = NULL;
        ZEND_HASH_FOREACH_VAL (Z_ARR_P(value), element) {
            list_doomed(own_value(element), objects);
        }
        ZEND_HASH_FOREACH_END();
    }
}

void php_scope_destruct_leftovers(php_scope_request *request)
{
    HashTable *objects = has_only_input() ? NULL : search_superglobals(list_doomed);
    request->has_leftovers = objects;
    if (EXPECTED(!objects)) {
        return;
    }
    zval *object = NULL;
    ZEND_HASH_FOREACH_VAL (objects, object) {
        if (!(OBJ_FLAGS(Z_OBJ_P(object)) & IS_OBJ_DESTRUCTOR_CALLED) && !EG(exception)) {
            GC_ADD_FLAGS(Z_OBJ_P(object), IS_OBJ_DESTRUCTOR_CALLED);
            Z_OBJ_HT_P(object)->dtor_obj(Z_OBJ_P(object));
        }
    }
    ZEND_HASH_FOREACH_END();
    zend_array_destroy(objects);
}

/* A copy, or NULL if none is needed. An array that holds itself is left to the collector. */
static HashTable *without_objects(zval *array)
{
    if (!is_counted_array(array) || Z_IS_RECURSIVE_P(array)) {
        return NULL;
    }
    HashTable *copy = NULL;
    zend_ulong index = 0;
    zend_string *key = NULL;
    zval *element = NULL;
    Z_PROTECT_RECURSION_P(array);
    ZEND_HASH_FOREACH_KEY_VAL (Z_ARR_P(array), index, key, element) {
        HashTable *inner = without_objects(own_value(element));
        if (!inner && !is_mortal(own_value(element))) {
            continue;
        }
        copy = copy ? copy : zend_array_dup(Z_ARR_P(array));
        if (inner) {
            zval *place = key ? zend_hash_find(copy, key) : zend_hash_index_find(copy, index);
            zval_ptr_dtor_nogc(place);
            ZVAL_ARR(place, inner);
        } else if (key) {
            zend_hash_del(copy, key);
        } else {
            zend_hash_index_del(copy, index);
        }
    }
    ZEND_HASH_FOREACH_END();
    Z_UNPROTECT_RECURSION_P(array);
    return copy;
}

static void take_objects(zval *value, HashTable *objects)
{
    HashTable *rest = Z_TYPE_P(value) == IS_OBJECT ? zend_new_array(0) : without_objects(value);
    if (rest) {
        zend_hash_next_index_insert_new(objects, value);
        ZVAL_ARR(value, rest);
    }
}

void php_scope_release_leftovers(php_scope_request *request)
{
    HashTable *objects = request->has_leftovers ? search_superglobals(take_objects) : NULL;
    if (objects) {
        zend_array_destroy(objects);
    }
}

static bool intern_names(void)
{
    for (size_t i = 0; i < SUPERGLOBAL_COUNT; i++) {
        const char *text = superglobals[i].text;
        superglobals[i].name = zend_string_init_interned(text, strlen(text), true);
    }
    return true;
}

const php_scope_feature php_scope_leftovers_feature = {.startup = intern_names};
