/* The six request superglobals, and the engine's own copies in PG(http_globals). */
#include "superglobals.h"

#include "../engine/memory.h"
#include "../scope/runtime.h"

enum { VARIABLE_COUNT = PHP_SCOPE_SUPERGLOBAL_COUNT, INPUT_COUNT = 5 };

static const char *const variable_names[VARIABLE_COUNT] = {"_POST",   "_GET",   "_COOKIE",
                                                           "_SERVER", "_FILES", "_REQUEST"};
/* In the same order. $_ENV is the process's, and the engine keeps no copy of $_REQUEST. */
static const int input_indexes[INPUT_COUNT] = {TRACK_VARS_POST, TRACK_VARS_GET, TRACK_VARS_COOKIE,
                                               TRACK_VARS_SERVER, TRACK_VARS_FILES};

typedef struct superglobals {
    zval variables[VARIABLE_COUNT]; /* undefined if unset */
    zval inputs[INPUT_COUNT];
    bool has_unset; /* false while the scope is current */
} superglobals;

static PHP_SCOPE_PER_THREAD struct {
    zend_string *names[VARIABLE_COUNT];
    php_scope_superglobal_places places;
} known;
#define known PHP_SCOPE_THREAD_COPY(known)

static bool init_superglobals(void *state, void *context)
{
    (void)context;
    superglobals *own = state;
    zval empty = {0};
    ZVAL_EMPTY_ARRAY(&empty);
#pragma GCC unroll 6
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        own->variables[i] = empty;
    }
#pragma GCC unroll 5
    for (int i = 0; i < INPUT_COUNT; i++) {
        own->inputs[i] = empty;
    }
    return true;
}

/* Compaction leaves stale copies of buckets past the end. */
static zend_always_inline bool has_known_buckets(const HashTable *table)
{
    return table->arData == known.places.data && table->nNumUsed > known.places.last_index;
}

/* A bucket loses its key when it is deleted. */
static zend_always_inline bool is_in_known_bucket(int variable)
{
    return known.places.buckets[variable]->key == known.names[variable];
}

static zend_always_inline bool recall_buckets(const HashTable *table,
                                              Bucket *buckets[VARIABLE_COUNT])
{
    if (!has_known_buckets(table)) {
        return false;
    }
#pragma GCC unroll 6
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        buckets[i] = known.places.buckets[i];
        if (!is_in_known_bucket(i)) {
            return false;
        }
    }
    return true;
}

static void learn_buckets(void)
{
    known.places.data = EG(symbol_table).arData;
    known.places.last_index = 0;
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        Bucket *bucket = (Bucket *)zend_hash_find(&EG(symbol_table), known.names[i]);
        if (!bucket) {
            known.places.data = NULL;
            return;
        }
        zend_string_release(bucket->key);
        bucket->key = known.names[i];
        known.places.buckets[i] = bucket;
        known.places.last_index =
            MAX(known.places.last_index, (uint32_t)(bucket - known.places.data));
    }
}

/* Those from `first` on. */
static zend_never_inline void swap_by_name(superglobals *out, superglobals *in, int first)
{
    /* Past this point of shutdown there may be no symbol table, and no code to read it. */
    if (!EG(active)) {
        memset(&out->variables[first], 0, (VARIABLE_COUNT - first) * sizeof(zval));
        return;
    }
    in->has_unset = false;
    for (int i = first; i < VARIABLE_COUNT; i++) {
        zval *live = zend_hash_find(&EG(symbol_table), known.names[i]);
        zval *incoming = &in->variables[i];
        if (!live) {
            ZVAL_UNDEF(&out->variables[i]);
            out->has_unset = true;
            if (!Z_ISUNDEF_P(incoming)) {
                php_scope_add_global(known.names[i], incoming);
            }
            continue;
        }
        ZVAL_COPY_VALUE(&out->variables[i], live);
        if (Z_ISUNDEF_P(incoming)) {
            ZVAL_NULL(live);
            zend_hash_del(&EG(symbol_table), known.names[i]);
        } else {
            ZVAL_COPY_VALUE(live, incoming);
        }
    }
    learn_buckets();
}

static void swap_superglobals(void *out_state, void *in_state, void *context)
{
    (void)context;
    superglobals *restrict out = out_state;
    superglobals *restrict in = in_state;
#pragma GCC unroll 5
    for (int i = 0; i < INPUT_COUNT; i++) {
        out->inputs[i] = PG(http_globals)[input_indexes[i]];
        PG(http_globals)[input_indexes[i]] = in->inputs[i];
    }
    if (UNEXPECTED(in->has_unset || !has_known_buckets(&EG(symbol_table)))) {
        swap_by_name(out, in, 0);
        return;
    }
#pragma GCC unroll 6
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        if (UNEXPECTED(!is_in_known_bucket(i))) {
            swap_by_name(out, in, i);
            return;
        }
        zval *live = &known.places.buckets[i]->val;
        out->variables[i] = *live;
        /* Not the whole zval: the bucket keeps its hash link there. */
        ZVAL_COPY_VALUE(live, &in->variables[i]);
    }
}

zval *php_scope_merged_input_if_rest_is_unchanged(void)
{
    Bucket *buckets[VARIABLE_COUNT];
    if (!recall_buckets(&EG(symbol_table), buckets)) {
        return NULL;
    }
#pragma GCC unroll 5
    for (int i = 0; i < INPUT_COUNT; i++) {
        const zval *value = &buckets[i]->val;
        const zval *input = &PG(http_globals)[input_indexes[i]];
        if (Z_TYPE_P(value) != IS_ARRAY || Z_ARR_P(value) != Z_ARR_P(input)) {
            return NULL;
        }
    }
    return &buckets[INPUT_COUNT]->val;
}

static void carry_by_name(HashTable *left, zend_string *name)
{
    zval *from = zend_hash_find_known_hash(left, name);
    zval *to = zend_hash_find_known_hash(&EG(symbol_table), name);
    if (!from) {
        zend_hash_del(&EG(symbol_table), name);
        return;
    }
    if (to) {
        ZVAL_COPY_VALUE(to, from);
    } else {
        php_scope_add_global(name, from);
    }
    ZVAL_NULL(from);
}

static zend_never_inline void carry_all_by_name(HashTable *left)
{
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        carry_by_name(left, known.names[i]);
    }
    learn_buckets();
}

void php_scope_carry_superglobals(HashTable *left, php_scope_superglobal_places *out,
                                  const php_scope_superglobal_places *in)
{
    Bucket *from[VARIABLE_COUNT];
    if (UNEXPECTED(!recall_buckets(left, from))) {
        out->data = NULL;
        carry_all_by_name(left);
        return;
    }
    *out = known.places;
    if (UNEXPECTED(!in->data)) {
        carry_all_by_name(left);
        return;
    }
    known.places = *in;
#pragma GCC unroll 6
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        ZVAL_COPY_VALUE(&in->buckets[i]->val, &from[i]->val);
        ZVAL_NULL(&from[i]->val);
    }
}

static void visit_superglobals(void *state, scope_visitor_t *visitor, void *context)
{
    (void)context;
    superglobals *own = state;
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        visitor->value(visitor, &own->variables[i]);
    }
}

static void destroy_superglobals(void *state, void *context)
{
    (void)context;
    superglobals *own = state;
    /* First, and unknown to the collector: most are also a variable's value, and die with that. */
#pragma GCC unroll 5
    for (int i = 0; i < INPUT_COUNT; i++) {
        zval_ptr_dtor_nogc(&own->inputs[i]);
    }
#pragma GCC unroll 6
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        i_zval_ptr_dtor(&own->variables[i]);
    }
}

static bool register_superglobals(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "superglobals",
        .kind = SCOPE_SLOT_SWAPPED,
        .state_size = sizeof(superglobals),
        .init = init_superglobals,
        .swap = swap_superglobals,
        .visit = visit_superglobals,
        .destroy = destroy_superglobals,
    };
    scope_key_t key = 0;
    return php_scope_add_slot(&slot, &key);
}

/* Left armed, a lazy auto-global would write the root's input into the scope that first names it.
 */
static void force_auto_globals(void)
{
    for (int i = 0; i < VARIABLE_COUNT; i++) {
        const char *name = variable_names[i];
        const zend_auto_global *global =
            zend_hash_str_find_ptr(CG(auto_globals), name, strlen(name));
        known.names[i] = global->name;
        zend_is_auto_global(global->name);
    }
    known.places.data = NULL;
}

const php_scope_feature php_scope_superglobals_feature = {
    .settings = {"scope.superglobals"},
    .startup = register_superglobals,
    .first_use = force_auto_globals,
};
