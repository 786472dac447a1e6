/* The values move in place, so the addresses in run-time caches and in compiled code stay valid. */
#include "statics.h"

#include "../../engine/exceptions.h"
#include "../../engine/memory.h"
#include "shared.h"

typedef zval *place;

static PHP_SCOPE_PER_THREAD struct {
    PHP_SCOPE_LIST(place) addresses;
    PHP_SCOPE_LIST(php_scope_static) details;
    /* Properties whose initial value is a constant expression, before and after its evaluation. */
    PHP_SCOPE_LIST(uint32_t) unevaluated;
    PHP_SCOPE_LIST(uint32_t) evaluated;
    uint32_t claimed; /* no instance has those from this index on */
} all;
#define all PHP_SCOPE_THREAD_COPY(all)

void php_scope_add_static(zval *address, php_scope_static details)
{
    zval declared = details.initial;
    ZVAL_COPY_OR_DUP(&details.initial, &declared);
    /* Whole zvals move, and a static variable's has its hash link here. */
    details.initial.u2 = address->u2;
    if (details.property && Z_TYPE(declared) == IS_CONSTANT_AST) {
        PHP_SCOPE_APPEND(all.unevaluated, all.addresses.count);
    }
    PHP_SCOPE_APPEND(all.addresses, address);
    PHP_SCOPE_APPEND(all.details, details);
}

uint32_t php_scope_static_count(void)
{
    return all.addresses.count;
}

const php_scope_static *php_scope_static_details(uint32_t index)
{
    return &all.details.items[index];
}

/* ---- Constant expressions ---- */

/* zend_update_class_constants() evaluates them once, in the live values, and marks the class. */
static bool was_evaluated(const zend_class_entry *ce)
{
    const zend_class_mutable_data *data =
        ZEND_MAP_PTR(ce->mutable_data) ? ZEND_MAP_PTR_GET_IMM(ce->mutable_data) : NULL;
    return (ce->ce_flags | (data ? data->ce_flags : 0)) & ZEND_ACC_CONSTANTS_UPDATED;
}

/* The live value may have changed since. All that the expression names is loaded by now. */
static void evaluate_again(php_scope_static *details)
{
    zend_object *pending = EG(exception);
    EG(exception) = NULL;
    int errors = php_scope_ignore_errors();
    php_scope_lift_memory_limit();
    if (zval_update_constant_ex(&details->initial, details->ce) == SUCCESS &&
        ZEND_TYPE_IS_SET(details->property->type)) {
        zend_verify_property_type(details->property, &details->initial, true);
    }
    php_scope_restore_memory_limit();
    php_scope_heed_errors(errors);
    EG(exception) = pending;
}

static zend_never_inline void look_for_evaluations(void)
{
    for (uint32_t i = all.unevaluated.count; i-- > 0;) {
        uint32_t index = all.unevaluated.items[i];
        if (was_evaluated(all.details.items[index].ce)) {
            evaluate_again(&all.details.items[index]);
            PHP_SCOPE_REMOVE(all.unevaluated, i);
            PHP_SCOPE_APPEND(all.evaluated, index);
        }
    }
}

void php_scope_share_evaluations(void)
{
    if (UNEXPECTED(all.unevaluated.count)) {
        look_for_evaluations();
    }
}

/* ---- Moving ---- */

static void put_initial(zval *value, uint32_t index)
{
    *value = all.details.items[index].initial;
    Z_TRY_ADDREF_P(value);
}

static void put_published(zval *value, const php_scope_static *details)
{
    *value = details->published;
    value->u2 = details->initial.u2;
    if (!Z_REFCOUNTED_P(value)) {
        return;
    }
    php_scope_copier copier;
    php_scope_init_copier(&copier);
    php_scope_lift_memory_limit();
    php_scope_copy_apart(&copier, value, &details->published);
    php_scope_restore_memory_limit();
    php_scope_free_copier(&copier);
}

static void note_claims(const php_scope_statics *owner)
{
    if (!owner->is_roots) {
        all.claimed = all.addresses.count;
    }
}

zval *php_scope_unclaimed_static(uint32_t index)
{
    php_scope_static *details = &all.details.items[index];
    if (index < all.claimed || Z_TYPE(details->initial) == IS_CONSTANT_AST) {
        return NULL;
    }
    if (Z_ISUNDEF(details->published)) {
        ZVAL_COPY(&details->published, &details->initial);
    }
    return &details->published;
}

static zend_never_inline void add_missing(php_scope_statics *statics)
{
    note_claims(statics);
    PHP_SCOPE_RESERVE(statics->values, all.addresses.count);
    for (; statics->values.count < all.addresses.count; statics->values.count++) {
        uint32_t index = statics->values.count;
        if (Z_ISUNDEF(all.details.items[index].published)) {
            put_initial(&statics->values.items[index], index);
        } else {
            put_published(&statics->values.items[index], &all.details.items[index]);
        }
    }
    for (; statics->evaluations_seen < all.evaluated.count; statics->evaluations_seen++) {
        uint32_t index = all.evaluated.items[statics->evaluations_seen];
        zval *value = &statics->values.items[index];
        if (Z_TYPE_P(value) == IS_CONSTANT_AST) {
            zval_ptr_dtor_nogc(value);
            put_initial(value, index);
        }
    }
}

static zend_always_inline void catch_up(php_scope_statics *statics)
{
    if (UNEXPECTED(statics->values.count != all.addresses.count ||
                   statics->evaluations_seen != all.evaluated.count)) {
        add_missing(statics);
    }
}

void php_scope_swap_statics(php_scope_statics *out, php_scope_statics *in)
{
    size_t count = all.addresses.count;
    catch_up(in);
    if (UNEXPECTED(out->values.count != count)) {
        PHP_SCOPE_RESERVE(out->values, count);
        out->values.count = count;
        note_claims(out);
    }
    out->evaluations_seen = all.evaluated.count;
    out->is_live = false;
    in->is_live = true;

    const place *addresses = all.addresses.items;
    zval *leaving = out->values.items;
    const zval *coming = in->values.items;
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++) {
        zval *live = addresses[i];
        leaving[i] = *live;
        *live = coming[i];
    }
}

zval *const *php_scope_live_statics(void)
{
    return all.addresses.items;
}

zval *php_scope_static_value(php_scope_statics *statics, uint32_t index)
{
    if (statics->is_live) {
        return all.addresses.items[index];
    }
    catch_up(statics);
    return &statics->values.items[index];
}

/* ---- Copying and releasing ---- */

/* A reference lists the typed properties that hold it. */
static zend_property_info *type_source(const zval *value, uint32_t index)
{
    zend_property_info *property = all.details.items[index].property;
    return Z_ISREF_P(value) && property && ZEND_TYPE_IS_SET(property->type) ? property : NULL;
}

void php_scope_copy_statics(php_scope_statics *to, php_scope_statics *from,
                            php_scope_copier *copier)
{
    PHP_SCOPE_RESERVE(to->values, all.addresses.count);
    for (uint32_t i = 0; i < all.addresses.count; i++, to->values.count++) {
        zval *copy = &to->values.items[i];
        copy->u2 = all.details.items[i].initial.u2;
        php_scope_copy_apart(copier, copy, php_scope_static_value(from, i));
        if (type_source(copy, i)) {
            ZEND_REF_ADD_TYPE_SOURCE(Z_REF_P(copy), type_source(copy, i));
        }
    }
    to->evaluations_seen = all.evaluated.count;
    note_claims(to);
}

static void release(zval value, uint32_t index)
{
    if (type_source(&value, index)) {
        ZEND_REF_DEL_TYPE_SOURCE(Z_REF(value), type_source(&value, index));
    }
    zval_ptr_dtor(&value);
}

/* The instances' values move on through a spare, and so are released with the rest. */
static void unlist(uint32_t index, php_scope_statics *root)
{
    zval *address = all.addresses.items[index];
    zval *spare = pemalloc(sizeof(*spare), true);
    if (root->is_live) {
        ZVAL_NULL(spare);
    } else {
        zval *parked = php_scope_static_value(root, index);
        ZVAL_COPY_VALUE(spare, address);
        ZVAL_COPY_VALUE(address, parked);
        ZVAL_NULL(parked);
    }
    all.addresses.items[index] = spare;
}

void php_scope_unlist_shared_statics(php_scope_statics *root)
{
    for (uint32_t i = 0; i < all.details.count; i++) {
        php_scope_static *details = &all.details.items[i];
        if (!details->is_unlisted && php_scope_is_shared(details->ce, details->function_name)) {
            details->is_unlisted = true;
            unlist(i, root);
        }
    }
}

void php_scope_reset_statics(void)
{
    for (uint32_t i = all.addresses.count; i-- > 0;) {
        /* A destructor may evaluate the class, and nobody would then replace the expression. */
        const php_scope_static *details = &all.details.items[i];
        if (!details->property || Z_TYPE(details->initial) != IS_CONSTANT_AST) {
            zval old = *all.addresses.items[i];
            put_initial(all.addresses.items[i], i);
            release(old, i);
        }
    }
}

void php_scope_free_statics(php_scope_statics *statics)
{
    php_scope_statics old = *statics;
    *statics = (php_scope_statics){0};
    while (old.values.count--) {
        release(old.values.items[old.values.count], old.values.count);
    }
    PHP_SCOPE_FREE_LIST(old.values);
}

void php_scope_forget_statics(void)
{
    for (uint32_t i = 0; i < all.details.count; i++) {
        zval_ptr_dtor_nogc(&all.details.items[i].initial);
        zval_ptr_dtor(&all.details.items[i].published);
        if (all.details.items[i].is_unlisted) {
            pefree(all.addresses.items[i], true);
        }
    }
    PHP_SCOPE_FREE_LIST(all.addresses);
    PHP_SCOPE_FREE_LIST(all.details);
    PHP_SCOPE_FREE_LIST(all.unevaluated);
    PHP_SCOPE_FREE_LIST(all.evaluated);
    all.claimed = 0;
}
