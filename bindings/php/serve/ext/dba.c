/* ext/dba takes every open database for the script's own. It would list other requests' files, and
 * refuse to open one that is locked, where under php-fpm it waits. */
#include "../request_state.h"
#include "../turns.h"

typedef struct opener {
    const php_scope_request *request;
    bool writes;
} opener;

typedef struct opening {
    const zend_string *path;
    bool writes;
} opening;

/* By the keys of dba_list(), for requests that have not ended. Some may have been closed. */
static PHP_SCOPE_PER_THREAD HashTable openers;
#define openers PHP_SCOPE_THREAD_COPY(openers)

static zif_handler engine_list;
static zif_handler engine_open;
static zif_handler engine_popen;

static int remove_if_opened_by(zval *entry, void *request)
{
    return ((opener *)Z_PTR_P(entry))->request == request ? ZEND_HASH_APPLY_REMOVE
                                                          : ZEND_HASH_APPLY_KEEP;
}

static void disown(void *state)
{
    zend_hash_apply_with_argument(&openers, remove_if_opened_by, *(void **)state);
}

static const php_scope_request_state kind = {
    .size = sizeof(php_scope_request *),
    .destroy = disown,
    .ends_with_request = true,
    .is_not_inherited = true,
};

static const opener *other_opener(zend_ulong key)
{
    const opener *found = zend_hash_index_find_ptr(&openers, key);
    return found && found->request != php_scope_current_request ? found : NULL;
}

static bool is_free(const opening *wanted)
{
    zend_execute_data no_arguments = {0};
    zval paths;
    zend_ulong key = 0;
    const zval *path = NULL;
    bool is_locked = false;
    engine_list(&no_arguments, &paths);
    ZEND_HASH_FOREACH_NUM_KEY_VAL(Z_ARR(paths), key, path)
    {
        const opener *other = other_opener(key);
        is_locked |= other && (other->writes || wanted->writes) &&
                     zend_string_equals(Z_STR_P(path), wanted->path);
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&paths);
    return !is_locked;
}

static bool has_become_free(php_scope_wait *wait)
{
    return is_free(wait->subject);
}

static void note_opener(const zval *database, bool writes)
{
    zend_ulong key = Z_TYPE_P(database) == IS_OBJECT ? Z_OBJ_HANDLE_P(database)
                                                     : (zend_ulong)Z_RES_HANDLE_P(database);
    php_scope_request **own = (php_scope_request **)php_scope_claim_state(&kind);
    zend_hash_index_del(&openers, key);
    if (own) {
        *own = php_scope_current_request;
        zend_hash_index_add_mem(&openers, key, &(opener){*own, writes}, sizeof(opener));
    }
}

static void open_in_turn(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    zend_string *path = NULL;
    zend_string *mode = NULL;
    if (!openers.pDestructor || ZEND_NUM_ARGS() < 2) {
        function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    if (zend_parse_parameters(2, "PS", &path, &mode) != SUCCESS) {
        RETURN_THROWS();
    }
    opening wanted = {path, ZSTR_VAL(mode)[0] != 'r'};
    /* "t" only tests the lock, and "-" takes none. */
    bool may_wait = php_scope_current_request && !strpbrk(ZSTR_VAL(mode), "t-");
    if (may_wait && zend_hash_num_elements(&openers) && !is_free(&wanted) &&
        !php_scope_wait_for_request(has_become_free, &wanted, "unlock", ZSTR_VAL(path))) {
        return;
    }
    function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_REFCOUNTED_P(return_value)) {
        note_opener(return_value, wanted.writes && !strchr(ZSTR_VAL(mode), '-'));
    }
}

static ZEND_NAMED_FUNCTION(wrap_open)
{
    open_in_turn(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_open);
}

static ZEND_NAMED_FUNCTION(wrap_popen)
{
    open_in_turn(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_popen);
}

static ZEND_NAMED_FUNCTION(wrap_list)
{
    engine_list(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (php_scope_current_request && Z_TYPE_P(return_value) == IS_ARRAY) {
        zend_ulong key = 0;
        ZEND_HASH_FOREACH_NUM_KEY (&openers, key) {
            if (other_opener(key)) {
                zend_hash_index_del(Z_ARR_P(return_value), key);
            }
        }
        ZEND_HASH_FOREACH_END();
    }
}

static void free_opener(zval *entry)
{
    pefree(Z_PTR_P(entry), true);
}

static void add_state(void)
{
    zend_hash_init(&openers, 0, NULL, free_opener, true);
    php_scope_add_request_state(&kind);
}

static void forget_openers(void)
{
    if (openers.pDestructor) {
        zend_hash_destroy(&openers);
        openers = (HashTable){0};
    }
}

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "dba_list", wrap_list, &engine_list);
    php_scope_wrap(NULL, "dba_open", wrap_open, &engine_open);
    php_scope_wrap(NULL, "dba_popen", wrap_popen, &engine_popen);
    return true;
}

const php_scope_feature php_scope_ext_dba_feature = {
    .module = "dba",
    .startup = wrap_functions,
    .first_use = add_state,
    .post_deactivate = forget_openers,
};
