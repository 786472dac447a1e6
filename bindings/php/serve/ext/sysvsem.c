/* sem_acquire() would block the whole worker on a semaphore that one of its suspended requests
 * holds, or whose holder waits for such a one. */
#include "../due_collection.h"
#include "../request_state.h"
#include "../turns.h"

#include "zend_weakrefs.h"

static zif_handler engine_acquire;
static zif_handler engine_release;

static PHP_SCOPE_PER_THREAD HashTable
    *holders; /* the number of a request, weakly by the object that it acquired */
#define holders PHP_SCOPE_THREAD_COPY(holders)

typedef struct attempt {
    zend_function *function;
    zval *semaphore;
    zval *result;
} attempt;

static uint32_t count_held_by(const php_scope_request *request)
{
    uint32_t count = 0;
    const zval *holder = NULL;
    ZEND_HASH_FOREACH_VAL (holders, holder) {
        count += (zend_ulong)Z_LVAL_P(holder) == request->number;
    }
    ZEND_HASH_FOREACH_END();
    return count;
}

/* False while it is busy. */
static bool try_to_acquire(const attempt *next)
{
    zval arguments[2] = {*next->semaphore};
    ZVAL_TRUE(&arguments[1]);
    errno = 0;
    zend_call_known_function(next->function, NULL, NULL, next->result, 2, arguments, NULL);
    return Z_TYPE_P(next->result) != IS_FALSE || errno != EAGAIN;
}

static bool try_again(php_scope_wait *wait)
{
    return try_to_acquire(wait->subject);
}

static void note_holder(zend_object *semaphore, const php_scope_request *request)
{
    zval number;
    ZVAL_LONG(&number, (zend_long)request->number);
    holders = holders ? holders : zend_new_array(0);
    zend_weakrefs_hash_del(holders, semaphore);
    zend_weakrefs_hash_add(holders, semaphore, &number);
}

static ZEND_NAMED_FUNCTION(wrap_acquire)
{
    zval *semaphore = NULL;
    bool is_non_blocking = false;
    const php_scope_request *request = php_scope_current_request;
    if (!request || zend_parse_parameters_ex(ZEND_PARSE_PARAMS_QUIET, ZEND_NUM_ARGS(), "o|b",
                                             &semaphore, &is_non_blocking) == FAILURE) {
        engine_acquire(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    } else if (!is_non_blocking && holders &&
               count_held_by(request) < zend_hash_num_elements(holders)) {
        attempt next = {EX(func), semaphore, return_value};
        if (!try_to_acquire(&next)) {
            php_scope_wait_for_request(try_again, &next, "release", "a semaphore");
        }
    } else {
        engine_acquire(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        if (Z_TYPE_P(return_value) == IS_TRUE) {
            note_holder(Z_OBJ_P(semaphore), request);
        }
    }
}

static ZEND_NAMED_FUNCTION(wrap_release)
{
    engine_release(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (holders && Z_TYPE_P(return_value) == IS_TRUE) {
        zend_weakrefs_hash_del(holders, Z_OBJ_P(ZEND_CALL_ARG(execute_data, 1)));
    }
}

static void look_for_held(php_scope_request *request)
{
    if (holders && count_held_by(request)) {
        php_scope_collect_after_request();
    }
}

static void add_state(void)
{
    static const php_scope_request_state kind = {.end = look_for_held};
    php_scope_add_request_state(&kind);
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "sem_acquire", wrap_acquire, &engine_acquire);
    php_scope_wrap(NULL, "sem_release", wrap_release, &engine_release);
    return true;
}

static void forget_holders(void)
{
    if (holders) {
        php_scope_empty_weak_table(holders);
        zend_array_destroy(holders);
        holders = NULL;
    }
}

const php_scope_feature php_scope_ext_sysvsem_feature = {
    .module = "sysvsem",
    .startup = wrap_functions,
    .first_use = add_state,
    .deactivate = forget_holders,
};
