#include "own_resources.h"

typedef struct survey {
    HashTable seen; /* by address, in order; those from the walk's position on are unvisited */
    HashTable *found;
} survey;

static zif_handler engine_get_resources;

static void reach(survey *state, zval *value)
{
    if (Z_TYPE_P(value) == IS_INDIRECT) {
        value = Z_INDIRECT_P(value);
    }
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_RESOURCE) {
        zend_hash_index_add_ptr(state->found, Z_RES_HANDLE_P(value), Z_RES_P(value));
    } else if (Z_TYPE_P(value) == IS_ARRAY || Z_TYPE_P(value) == IS_OBJECT) {
        zend_hash_index_add(&state->seen, php_scope_key_of(Z_COUNTED_P(value)), value);
    }
}

static void reach_all(survey *state, HashTable *table)
{
    zval *value = NULL;
    if (table) {
        ZEND_HASH_FOREACH_VAL (table, value) {
            reach(state, value);
        }
        ZEND_HASH_FOREACH_END();
    }
}

/* Included code takes over the variables that it names, and leaves stale copies in the frame. */
static zval *variable_of(zend_execute_data *frame, uint32_t number)
{
    if (!ZEND_USER_CODE(frame->func->type) ||
        !(ZEND_CALL_INFO(frame) & ZEND_CALL_HAS_SYMBOL_TABLE)) {
        return ZEND_CALL_VAR_NUM(frame, number);
    }
    zval *value = zend_hash_find(frame->symbol_table, frame->func->op_array.vars[number]);
    return value ? value : &EG(uninitialized_zval);
}

static void reach_frame(survey *state, zend_execute_data *frame)
{
    bool is_user_code = ZEND_USER_CODE(frame->func->type);
    uint32_t count =
        is_user_code ? (uint32_t)frame->func->op_array.last_var : ZEND_CALL_NUM_ARGS(frame);
    for (uint32_t i = 0; i < count; i++) {
        reach(state, variable_of(frame, i));
    }
    if (Z_TYPE(frame->This) == IS_OBJECT) {
        reach(state, &frame->This);
    }
}

/* These lead to the server, and so to every request. */
static void reach_members(survey *state, zend_object *object)
{
    if (object->ce == php_scope_ce || object->ce == zend_ce_fiber ||
        object == php_scope_current_request->exchange) {
        return;
    }
    zval *values = NULL;
    int count = 0;
    HashTable *table = object->handlers->get_gc(object, &values, &count);
    for (int i = 0; i < count; i++) {
        reach(state, &values[i]);
    }
    reach_all(state, table);
}

static void find_own(survey *state, const php_scope_request *request)
{
    const zend_execute_data *bottom = EG(active_fiber) ? EG(active_fiber)->stack_bottom : NULL;
    for (zend_execute_data *frame = EG(current_execute_data);
         frame && frame != request->frame && frame != bottom; frame = frame->prev_execute_data) {
        if (frame->func) {
            reach_frame(state, frame);
        }
    }
    for (uint32_t i = 0; i < state->seen.nNumUsed; i++) {
        zval next = state->seen.arData[i].val;
        if (Z_TYPE(next) == IS_ARRAY) {
            reach_all(state, Z_ARR(next));
        } else {
            reach_members(state, Z_OBJ(next));
        }
    }
}

void php_scope_find_own_resources(HashTable *found)
{
    survey state = {.found = found};
    zend_hash_init(found, 0, NULL, NULL, true);
    zend_hash_init(&state.seen, 0, NULL, NULL, true);
    zend_hash_real_init_mixed(&state.seen);
    find_own(&state, php_scope_current_request);
    zend_hash_destroy(&state.seen);
}

static int remove_unless_in(zval *resource, void *own)
{
    return zend_hash_index_exists(own, Z_RES_HANDLE_P(resource)) ? ZEND_HASH_APPLY_KEEP
                                                                 : ZEND_HASH_APPLY_REMOVE;
}

static ZEND_NAMED_FUNCTION(wrap_get_resources)
{
    engine_get_resources(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (php_scope_current_request && Z_TYPE_P(return_value) == IS_ARRAY) {
        HashTable own;
        php_scope_find_own_resources(&own);
        zend_hash_apply_with_argument(Z_ARR_P(return_value), remove_unless_in, &own);
        zend_hash_destroy(&own);
    }
}

static bool wrap_function(void)
{
    php_scope_wrap(NULL, "get_resources", wrap_get_resources, &engine_get_resources);
    return true;
}

const php_scope_feature php_scope_own_resources_feature = {.startup = wrap_function};
