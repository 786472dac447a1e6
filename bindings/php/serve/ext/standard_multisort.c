/* array_multisort() keeps its comparisons in ARRAYG(multisort_func), which is not exported and so
 * cannot be set aside. Where comparing may call PHP code, the order is found here, and the engine
 * only sorts by it. */
#include "../../engine/modules.h"
#include "../aside.h"

#include "ext/standard/php_array.h"
#include "ext/standard/php_string.h"

static zif_handler engine_multisort;

typedef struct column {
    HashTable *values; /* a list, which a callback cannot change */
    zend_long type;
    bool descends;
    bool has_type;
    bool has_order;
} column;

typedef struct row {
    const column *columns; /* ends with one that has no values */
    uint32_t index;
} row;

static int compare_naturally(zval *left, zval *right, bool folds_case)
{
    zend_string *first = zval_get_string(left);
    zend_string *second = zval_get_string(right);
    int order = strnatcmp_ex(ZSTR_VAL(first), ZSTR_LEN(first), ZSTR_VAL(second), ZSTR_LEN(second),
                             folds_case);
    zend_string_release(first);
    zend_string_release(second);
    return order;
}

static int compare_values(zval *left, zval *right, zend_long type)
{
    bool folds_case = type & PHP_SORT_FLAG_CASE;
    switch (type & ~PHP_SORT_FLAG_CASE) {
    case PHP_SORT_NUMERIC:
        return numeric_compare_function(left, right);
    case PHP_SORT_STRING:
        return folds_case ? string_case_compare_function(left, right)
                          : string_compare_function(left, right);
    case PHP_SORT_NATURAL:
        return compare_naturally(left, right, folds_case);
    case PHP_SORT_LOCALE_STRING:
        return string_locale_compare_function(left, right);
    default:
        return zend_compare(left, right);
    }
}

static int compare_rows(const void *left, const void *right)
{
    const row *first = left;
    const row *second = right;
    for (const column *by = first->columns; by->values; by++) {
        int order = compare_values(&by->values->arPacked[first->index],
                                   &by->values->arPacked[second->index], by->type);
        if (order) {
            return (order > 0) != by->descends ? 1 : -1;
        }
    }
    return first->index > second->index ? 1 : -1;
}

static void swap_rows(void *left, void *right)
{
    row kept = *(row *)left;
    *(row *)left = *(row *)right;
    *(row *)right = kept;
}

/* Converting an object or an array can call a method, or the error handler. */
static bool may_call_back(const zval *arguments, uint32_t count)
{
    for (const zval *argument = arguments; argument < arguments + count; argument++) {
        const zval *list = Z_ISREF_P(argument) ? Z_REFVAL_P(argument) : argument;
        if (Z_TYPE_P(list) != IS_ARRAY) {
            continue;
        }
        zval *value = NULL;
        ZEND_HASH_FOREACH_VAL (Z_ARR_P(list), value) {
            ZVAL_DEREF(value);
            if (Z_TYPE_P(value) == IS_ARRAY ||
                (Z_TYPE_P(value) == IS_OBJECT && !(Z_OBJCE_P(value)->ce_flags & ZEND_ACC_ENUM))) {
                return true;
            }
        }
        ZEND_HASH_FOREACH_END();
    }
    return false;
}

static bool read_flag(column *last, zend_long flag)
{
    zend_long kind = flag & ~PHP_SORT_FLAG_CASE;
    bool is_order = kind == PHP_SORT_ASC || kind == PHP_SORT_DESC;
    bool *is_given = is_order ? &last->has_order : &last->has_type;
    if (*is_given || kind < PHP_SORT_REGULAR || kind > PHP_SORT_NATURAL) {
        return false;
    }
    *is_given = true;
    last->descends |= flag == PHP_SORT_DESC;
    last->type = is_order ? last->type : flag;
    return true;
}

/* False for arguments that the engine refuses before it compares anything. */
static bool read_columns(column *columns, zval *arguments, uint32_t count)
{
    column *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        zval *argument = &arguments[i];
        ZVAL_DEREF(argument);
        if (Z_TYPE_P(argument) == IS_ARRAY) {
            last = last ? last + 1 : columns;
            last->values = zend_array_to_list(Z_ARR_P(argument));
            if (zend_hash_num_elements(last->values) != zend_hash_num_elements(columns->values)) {
                return false;
            }
        } else if (!last || Z_TYPE_P(argument) != IS_LONG || !read_flag(last, Z_LVAL_P(argument))) {
            return false;
        }
    }
    return true;
}

/* The place of each row. */
static void rank(zval *places, const column *columns)
{
    uint32_t count = zend_hash_num_elements(columns->values);
    row *rows = safe_emalloc(count, sizeof(row), 0);
    array_init_size(places, count);
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = (row){columns, i};
        add_next_index_long(places, 0);
    }
    zend_sort(rows, count, sizeof(row), compare_rows, swap_rows);
    for (uint32_t i = 0; i < count; i++) {
        add_index_long(places, rows[i].index, i);
    }
    efree(rows);
}

/* No two places are equal, so the engine compares nothing else. */
static void sort_by(zval *places, INTERNAL_FUNCTION_PARAMETERS)
{
    uint32_t count = ZEND_NUM_ARGS();
    zend_execute_data *call =
        zend_vm_stack_push_call_frame(ZEND_CALL_TOP_FUNCTION, EX(func), count + 1, NULL);
    ZVAL_COPY_VALUE(ZEND_CALL_ARG(call, 1), places);
    for (uint32_t position = 1; position <= count; position++) {
        ZVAL_COPY(ZEND_CALL_ARG(call, position + 1), ZEND_CALL_ARG(execute_data, position));
    }
    engine_multisort(call, return_value);
    zend_vm_stack_free_args(call);
    zend_vm_stack_free_call_frame(call);
}

static ZEND_NAMED_FUNCTION(multisort)
{
    zval *arguments = ZEND_CALL_ARG(execute_data, 1);
    uint32_t count = ZEND_NUM_ARGS();
    if (!php_scope_is_serving || (EX_CALL_INFO() & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS) ||
        !may_call_back(arguments, count)) {
        engine_multisort(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    column *columns = ecalloc(count + 1, sizeof(column));
    if (read_columns(columns, arguments, count)) {
        zval places;
        rank(&places, columns);
        if (EG(exception)) {
            zval_ptr_dtor(&places);
        } else {
            sort_by(&places, INTERNAL_FUNCTION_PARAM_PASSTHRU);
        }
    } else {
        engine_multisort(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
    for (const column *done = columns; done->values; done++) {
        zend_array_release(done->values);
    }
    efree(columns);
}

static bool wrap_multisort(void)
{
    php_scope_wrap(NULL, "array_multisort", multisort, &engine_multisort);
    return true;
}

const php_scope_feature php_scope_ext_standard_multisort_feature = {.startup = wrap_multisort};
