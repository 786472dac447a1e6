#include "capture_floor.h"

#include "../engine/modules.h"

/* A floor's `dtor`, which php_output_handler_dtor() does not call for a handler with no context. */
static void floor_mark(void *context)
{
    (void)context;
}

void php_scope_lay_floor(zend_output_globals *output)
{
    php_scope_init_output_stack(output);
    php_scope_swap_output_stacks(output, &PHP_SCOPE_OUTPUT);
    php_output_start_default();
    OG(active)->dtor = floor_mark;
    php_scope_swap_output_stacks(output, &PHP_SCOPE_OUTPUT);
}

php_output_handler *php_scope_floor_of(const zend_output_globals *output)
{
    php_output_handler **handlers = output->handlers.elements;
    return output->handlers.top && handlers[0]->dtor == floor_mark ? handlers[0] : NULL;
}

void php_scope_reveal_floor(php_output_handler *floor)
{
    floor->dtor = NULL;
}

/* ---- The functions that describe the stack ---- */

/* Returns false for the floor's own. */
static bool lower_level(zval *status)
{
    zval *level = zend_hash_str_find(Z_ARR_P(status), ZEND_STRL("level"));
    return !level || --Z_LVAL_P(level) >= 0;
}

static void leave_floor_out_of_list(zval *list)
{
    zend_array *all = Z_ARR_P(list);
    array_init(list);
    for (uint32_t level = 1; level < zend_hash_num_elements(all); level++) {
        zval *entry = zend_hash_index_find(all, level);
        if (Z_TYPE_P(entry) == IS_ARRAY) {
            lower_level(entry);
        }
        Z_TRY_ADDREF_P(entry);
        add_next_index_zval(list, entry);
    }
    zend_array_release(all);
}

/* `result` is a level, a handler's status, or a list of names or statuses. */
static void leave_floor_out(zval *result)
{
    if (EXPECTED(!php_scope_floor_of(&PHP_SCOPE_OUTPUT)) || EG(exception)) {
        return;
    }
    if (Z_TYPE_P(result) == IS_LONG) {
        Z_LVAL_P(result)--;
    } else if (zend_hash_index_exists(Z_ARR_P(result), 0)) {
        leave_floor_out_of_list(result);
    } else if (!lower_level(result)) {
        zend_hash_clean(Z_ARR_P(result));
    }
}

#define DESCRIBERS(X) X(ob_get_level) X(ob_get_status) X(ob_list_handlers)

#define DEFINE_DESCRIBER(function)                                                                 \
    static zif_handler engine_##function;                                                          \
    static ZEND_NAMED_FUNCTION(wrap_##function)                                                    \
    {                                                                                              \
        engine_##function(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                       \
        leave_floor_out(return_value);                                                             \
    }
DESCRIBERS(DEFINE_DESCRIBER)

/* ---- The functions that use the top buffer ---- */

/* What each says in main/output.c when there is none. */
#define USERS(X)                                                                                   \
    X(ob_get_contents, NULL)                                                                       \
    X(ob_get_length, NULL)                                                                         \
    X(ob_get_clean, NULL)                                                                          \
    X(ob_flush, "Failed to flush buffer. No buffer to flush")                                      \
    X(ob_clean, "Failed to delete buffer. No buffer to delete")                                    \
    X(ob_end_clean, "Failed to delete buffer. No buffer to delete")                                \
    X(ob_end_flush, "Failed to delete and flush buffer. No buffer to delete or flush")             \
    X(ob_get_flush, "Failed to delete and flush buffer. No buffer to delete or flush")

static void use_top_buffer(zif_handler function, const char *notice, INTERNAL_FUNCTION_PARAMETERS)
{
    if (EXPECTED(!OG(active) || OG(active)->dtor != floor_mark) || ZEND_NUM_ARGS()) {
        function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    if (notice) {
        php_error_docref("ref.outcontrol", E_NOTICE, "%s", notice);
    }
    RETURN_FALSE;
}

#define DEFINE_USER(function, notice)                                                              \
    static zif_handler engine_##function;                                                          \
    static ZEND_NAMED_FUNCTION(wrap_##function)                                                    \
    {                                                                                              \
        use_top_buffer(engine_##function, notice, INTERNAL_FUNCTION_PARAM_PASSTHRU);               \
    }
USERS(DEFINE_USER)

void php_scope_hide_floors(void)
{
#define WRAP(function) php_scope_wrap(NULL, #function, wrap_##function, &engine_##function);
#define WRAP_USER(function, notice) WRAP(function)
    DESCRIBERS(WRAP)
    USERS(WRAP_USER)
}
