#include "leftovers.h"

#include "../session/session.h"
#include "../state/superglobals.h"
#include "makers.h"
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

static zend_ulong key_of(const zval *reference)
{
    return (zend_ulong)Z_REF_P(reference) / sizeof(zval);
}

static bool leads_to_objects(zval *value, HashTable **seen);

/* Only through a reference can an array hold itself. */
static zend_never_inline bool refers_to_objects(zval *reference, HashTable **seen)
{
    if (!is_counted_array(Z_REFVAL_P(reference))) {
        return is_mortal(Z_REFVAL_P(reference));
    }
    *seen = *seen ? *seen : zend_new_array(0);
    return zend_hash_index_add_empty_element(*seen, key_of(reference)) &&
           leads_to_objects(Z_REFVAL_P(reference), seen);
}

static bool leads_to_objects(zval *value, HashTable **seen)
{
    if (!is_counted_array(value)) {
        return is_mortal(value);
    }
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR_P(value), element) {
        if (UNEXPECTED(Z_TYPE_P(element) >= IS_ARRAY) &&
            (Z_ISREF_P(element) ? refers_to_objects : leads_to_objects)(element, seen)) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static bool has_objects(zval *value)
{
    HashTable *seen = NULL;
    bool is_found = leads_to_objects(value, &seen);
    php_scope_release_array(&seen);
    return is_found;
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

/* Returns whether any has objects. */
static bool search_superglobals(void (*action)(zval *value, void *context), void *context)
{
    bool is_found = false;
    for (size_t i = 0; i < SUPERGLOBAL_COUNT; i++) {
        zval *value = zend_hash_find_ex_ind(&EG(symbol_table), superglobals[i].name, true);
        value = value && Z_ISREF_P(value) ? Z_REFVAL_P(value) : value;
        if (value && !is_input(value, superglobals[i].input) && UNEXPECTED(has_objects(value))) {
            is_found = true;
            action(value, context);
        }
    }
    return is_found;
}

static void append(HashTable **list, zval *value)
{
    *list = *list ? *list : zend_new_array(0);
    Z_ADDREF_P(zend_hash_next_index_insert_new(*list, value));
}

/* ---- Destructing ---- */

/* Those that nothing else refers to. */
static void list_doomed(zval *value, void *objects)
{
    if (!Z_REFCOUNTED_P(value) || Z_REFCOUNT_P(value) > 1) {
        return;
    }
    if (Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value)->destructor) {
        append(objects, value);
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
    HashTable *objects = NULL;
    request->has_leftovers =
        !has_only_input() && search_superglobals(list_doomed, (void *)&objects);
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

/* ---- Removing ---- */

/* Nothing is changed in place, as variables may share the arrays and the references. */
typedef struct removal {
    HashTable *old_values;
    HashTable *undestructed; /* the request's own objects */
    HashTable *references;   /* for each one met: its replacement, or null if it needs none */
    bool has_cycle;
} removal;

static void copy_without_objects(zval *copy, zval *value, removal *job);

static void copy_reference(zval *copy, zval *reference, removal *job)
{
    job->references = job->references ? job->references : zend_new_array(0);
    const zval *known = zend_hash_index_find(job->references, key_of(reference));
    if (known && Z_ISREF_P(known)) {
        job->has_cycle |= Z_ISNULL_P(Z_REFVAL_P(known));
        ZVAL_COPY(copy, known);
    } else if (!known) {
        zval replacement;
        zval rest;
        ZVAL_NEW_REF(&replacement, &EG(uninitialized_zval));
        zend_hash_index_add_new(job->references, key_of(reference), &replacement);
        copy_without_objects(&rest, Z_REFVAL_P(reference), job);
        if (Z_ISUNDEF(rest)) {
            zend_hash_index_update(job->references, key_of(reference), &EG(uninitialized_zval));
        } else {
            ZVAL_COPY_VALUE(Z_REFVAL(replacement), &rest);
            ZVAL_COPY(copy, &replacement);
        }
    }
}

static bool is_removed(zval *element, removal *job)
{
    ZVAL_DEREF(element);
    if (is_mortal(element) && Z_OBJCE_P(element)->destructor &&
        php_scope_is_made_by_current_request(Z_OBJ_P(element))) {
        job->undestructed = job->undestructed ? job->undestructed : zend_new_array(0);
        if (zend_hash_index_add(job->undestructed, Z_OBJ_HANDLE_P(element), element)) {
            Z_ADDREF_P(element);
        }
    }
    return is_mortal(element);
}

static void copy_array(zval *copy, HashTable *array, removal *job)
{
    zend_ulong index = 0;
    zend_string *key = NULL;
    zval *element = NULL;
    ZEND_HASH_FOREACH_KEY_VAL (array, index, key, element) {
        zval inner;
        copy_without_objects(&inner, element, job);
        if (Z_ISUNDEF(inner) && !is_removed(element, job)) {
            continue;
        }
        if (Z_ISUNDEF_P(copy)) {
            ZVAL_ARR(copy, zend_array_dup(array));
        }
        if (!Z_ISUNDEF(inner)) {
            zval *place = key ? zend_hash_find(Z_ARR_P(copy), key)
                              : zend_hash_index_find(Z_ARR_P(copy), index);
            zval_ptr_dtor_nogc(place);
            ZVAL_COPY_VALUE(place, &inner);
        } else if (key) {
            zend_hash_del(Z_ARR_P(copy), key);
        } else {
            zend_hash_index_del(Z_ARR_P(copy), index);
        }
    }
    ZEND_HASH_FOREACH_END();
}

/* Leaves `copy` undefined if none is needed. */
static void copy_without_objects(zval *copy, zval *value, removal *job)
{
    ZVAL_UNDEF(copy);
    if (is_counted_array(value)) {
        copy_array(copy, Z_ARR_P(value), job);
    } else if (Z_ISREF_P(value) && is_counted_array(Z_REFVAL_P(value))) {
        copy_reference(copy, value, job);
    }
}

static void take_objects(zval *value, void *context)
{
    removal *job = context;
    zval rest;
    copy_without_objects(&rest, value, job);
    if (is_removed(value, job)) {
        ZVAL_EMPTY_ARRAY(&rest);
    }
    append(&job->old_values, value);
    Z_DELREF_P(value);
    ZVAL_COPY_VALUE(value, &rest);
}

/* Returns whether any is still referred to, perhaps only by a cycle. */
static bool release_objects(HashTable *objects)
{
    bool has_survivor = false;
    zval *object = NULL;
    ZEND_HASH_FOREACH_VAL (objects, object) {
        has_survivor |= Z_REFCOUNT_P(object) > 1;
    }
    ZEND_HASH_FOREACH_END();
    zend_array_destroy(objects);
    return has_survivor;
}

void php_scope_release_leftovers(php_scope_request *request)
{
    removal job = {0};
    if (EXPECTED(!request->has_leftovers) || !search_superglobals(take_objects, &job)) {
        return;
    }
    php_scope_release_array(&job.references);
    php_scope_release_array(&job.old_values);
    if ((job.undestructed && release_objects(job.undestructed)) || job.has_cycle) {
        gc_collect_cycles();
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
