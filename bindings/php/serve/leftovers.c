#include "leftovers.h"

#include "../engine/doomed.h"
#include "../session/session.h"
#include "../state/superglobals.h"
#include "sapi/env_variable.h"

enum { FROM_BOOT = -2 };
/* A destructor can leave more objects, or let go of those behind it. */
enum { MOST_ROUNDS = 16 };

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

static zend_always_inline bool is_counted_array(const zval *value)
{
    return Z_TYPE_P(value) == IS_ARRAY && Z_REFCOUNTED_P(value);
}

static bool is_mortal(const zval *value)
{
    return Z_TYPE_P(value) == IS_OBJECT && !(Z_OBJCE_P(value)->ce_flags & ZEND_ACC_ENUM);
}

static zend_ulong key_of(const zval *value)
{
    return php_scope_key_of(Z_COUNTED_P(value));
}

typedef struct search {
    HashTable *seen;
    uint32_t shared_count;
} search;

/* A reference can lead in a circle, and shared arrays can be met an exponential number of times.
 * Most searches are over before that matters. */
static zend_never_inline bool is_first_meeting(const zval *value, search *state)
{
    enum { FEW = 64 };
    if ((!Z_ISREF_P(value) && Z_REFCOUNT_P(value) == 1) || ++state->shared_count < FEW) {
        return true;
    }
    state->seen = state->seen ? state->seen : zend_new_array(0);
    return zend_hash_index_add_empty_element(state->seen, key_of(value));
}

static bool leads_to_objects(zval *value, search *state)
{
    ZVAL_DEREF(value);
    if (!is_counted_array(value)) {
        return is_mortal(value);
    }
    zval *element = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR_P(value), element) {
        if (UNEXPECTED(Z_TYPE_P(element) >= IS_ARRAY) && Z_REFCOUNTED_P(element) &&
            is_first_meeting(element, state) && leads_to_objects(element, state)) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static bool has_objects(zval *value)
{
    search state = {0};
    bool is_found = leads_to_objects(value, &state);
    php_scope_release_array(&state.seen);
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

/* Any other reference leads out of the superglobal, as in `$_SESSION = &$sessions[$id]`. */
static bool is_own_reference(const zval *variable, const struct superglobal *which)
{
    const zval *session = php_scope_session_data_of(php_scope_current());
    return Z_REFCOUNT_P(variable) == 1 ||
           (zend_string_equals_literal(which->name, "_SESSION") && session && Z_ISREF_P(session) &&
            Z_REF_P(session) == Z_REF_P(variable));
}

/* Returns how many have objects. */
static size_t search_superglobals(zval *found[SUPERGLOBAL_COUNT])
{
    size_t count = 0;
    for (size_t i = 0; i < SUPERGLOBAL_COUNT; i++) {
        zval *value = zend_hash_find_ex_ind(&EG(symbol_table), superglobals[i].name, true);
        if (value && Z_ISREF_P(value) && is_own_reference(value, &superglobals[i])) {
            value = Z_REFVAL_P(value);
        }
        if (value && !is_input(value, superglobals[i].input) && UNEXPECTED(has_objects(value))) {
            found[count++] = value;
        }
    }
    return count;
}

/* ---- Destructing ---- */

/* Returns whether there were any that nothing else refers to. */
static bool destruct_doomed(php_scope_request *request)
{
    zval *values[SUPERGLOBAL_COUNT];
    size_t count = search_superglobals(values);
    request->has_leftovers |= count > 0;
    HashTable *objects = count ? php_scope_rehearse_release(values, count).objects : NULL;
    if (EXPECTED(!objects)) {
        return false;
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
    return true;
}

void php_scope_destruct_leftovers(php_scope_request *request)
{
    if (EXPECTED(has_only_input())) {
        return;
    }
    for (int i = 0; i < MOST_ROUNDS && !EG(exception) && destruct_doomed(request); i++) {
    }
}

/* ---- Removing ---- */

/* Nothing is changed in place, as variables may share the arrays and the references. */
typedef struct removal {
    HashTable *old_values;
    HashTable *shared; /* for each reference or shared array: its replacement, or null if none */
} removal;

static void copy_without_objects(zval *copy, zval *value, removal *job);

static void copy_reference(zval *copy, zval *reference, removal *job)
{
    const zval *known = zend_hash_index_find(job->shared, key_of(reference));
    if (known && Z_ISREF_P(known)) {
        ZVAL_COPY(copy, known);
    } else if (!known) {
        zval replacement;
        zval rest;
        ZVAL_NEW_REF(&replacement, &EG(uninitialized_zval));
        zend_hash_index_add_new(job->shared, key_of(reference), &replacement);
        copy_without_objects(&rest, Z_REFVAL_P(reference), job);
        if (Z_ISUNDEF(rest)) {
            zend_hash_index_update(job->shared, key_of(reference), &EG(uninitialized_zval));
        } else {
            ZVAL_COPY_VALUE(Z_REFVAL(replacement), &rest);
            ZVAL_COPY(copy, &replacement);
        }
    }
}

static bool is_removed(zval *element)
{
    ZVAL_DEREF(element);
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
        if (Z_ISUNDEF(inner) && !is_removed(element)) {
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

static void copy_shared_array(zval *copy, zval *array, removal *job)
{
    const zval *known = zend_hash_index_find(job->shared, key_of(array));
    if (!known) {
        copy_array(copy, Z_ARR_P(array), job);
        Z_TRY_ADDREF_P(copy);
        zend_hash_index_update(job->shared, key_of(array),
                               Z_ISUNDEF_P(copy) ? &EG(uninitialized_zval) : copy);
    } else if (!Z_ISNULL_P(known)) {
        ZVAL_COPY(copy, known);
    }
}

/* Leaves `copy` undefined if none is needed. */
static void copy_without_objects(zval *copy, zval *value, removal *job)
{
    *copy = (zval){0};
    if (is_counted_array(value) && Z_REFCOUNT_P(value) > 1) {
        copy_shared_array(copy, value, job);
    } else if (is_counted_array(value)) {
        copy_array(copy, Z_ARR_P(value), job);
    } else if (Z_ISREF_P(value) && is_counted_array(Z_REFVAL_P(value))) {
        copy_reference(copy, value, job);
    }
}

static void take_objects(zval *value, removal *job)
{
    zval rest;
    copy_without_objects(&rest, value, job);
    if (is_removed(value)) {
        ZVAL_EMPTY_ARRAY(&rest);
    }
    if (!Z_ISUNDEF(rest)) {
        zend_hash_next_index_insert_new(job->old_values, value);
        ZVAL_COPY_VALUE(value, &rest);
    }
}

/* Returns whether there were any. */
static bool remove_objects(const php_scope_request *request)
{
    zval *values[SUPERGLOBAL_COUNT];
    size_t count = search_superglobals(values);
    if (!count) {
        return false;
    }
    php_scope_doomed doomed = php_scope_rehearse_release(values, count);
    bool may_leave_cycle = doomed.survivor_count || doomed.objects;
    removal job = {doomed.objects ? doomed.objects : zend_new_array(0), zend_new_array(0)};
    /* A destructor could change the arrays under the walk. */
    bool was_enabled = gc_enable(false);
    for (size_t i = 0; i < count; i++) {
        take_objects(values[i], &job);
    }
    zend_array_destroy(job.shared);
    gc_enable(was_enabled);
    zend_array_destroy(job.old_values);
    if (may_leave_cycle && request->destructors_due) {
        gc_collect_cycles();
    }
    return true;
}

void php_scope_release_leftovers(php_scope_request *request)
{
    for (int i = 0;
         UNEXPECTED(request->has_leftovers) && i < MOST_ROUNDS && remove_objects(request); i++) {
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
