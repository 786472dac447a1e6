/* What streams remember: the last directory, and a wrapper's work in hand. */
#include "../aside.h"
#include "../request_state.h"

#include "ext/standard/file.h"

/* ext/standard's own, which readdir() and its like use when given none, cannot be reached. */
static PHP_SCOPE_PER_THREAD zend_resource *last_directory;
static PHP_SCOPE_PER_THREAD const zend_resource *engine_directory;
#define last_directory PHP_SCOPE_THREAD_COPY(last_directory)
#define engine_directory PHP_SCOPE_THREAD_COPY(engine_directory)

static void destroy_wrapper_errors(void *state)
{
    HashTable *errors = *(HashTable **)state;
    zend_hash_destroy(errors);
    FREE_HASHTABLE(errors);
}

static void release_directory(void *holder)
{
    zend_resource *old = *(zend_resource **)holder;
    *(zend_resource **)holder = NULL;
    if (!old) {
        return;
    }
    /* Or the next opendir() would close it, and call its wrapper in another request. */
    if (old == engine_directory && GC_REFCOUNT(old) == 2) {
        zend_list_close(old);
    }
    zend_list_delete(old);
}

static const php_scope_request_state wrapper_errors = {
    .size = sizeof(HashTable *),
    .destroy = destroy_wrapper_errors,
};
static const php_scope_request_state directory = {
    .size = sizeof(zend_resource *),
    .destroy = release_directory,
    .ends_with_request = true,
    .is_not_inherited = true,
};

static void note_directory(const zval *handle)
{
    if (Z_TYPE_P(handle) != IS_RESOURCE) {
        return;
    }
    engine_directory = Z_RES_P(handle);
    if (php_scope_claim_state(&directory)) {
        GC_ADDREF(Z_RES_P(handle));
        release_directory((void *)&last_directory);
        last_directory = Z_RES_P(handle);
    }
}

static zif_handler engine_opendir;
static ZEND_NAMED_FUNCTION(wrap_opendir)
{
    engine_opendir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    note_directory(return_value);
}

static zif_handler engine_dir;
static ZEND_NAMED_FUNCTION(wrap_dir)
{
    engine_dir(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (Z_TYPE_P(return_value) == IS_OBJECT) {
        note_directory(OBJ_PROP_NUM(Z_OBJ_P(return_value), 1)); /* Directory::$handle */
    }
}

static void use_directory(INTERNAL_FUNCTION_PARAMETERS, zif_handler function)
{
    if (!php_scope_current_request || ZEND_NUM_ARGS() > 1 ||
        (ZEND_NUM_ARGS() && Z_TYPE_P(ZEND_CALL_ARG(execute_data, 1)) != IS_NULL)) {
        function(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    } else if (last_directory && last_directory->ptr) {
        zval handle;
        ZVAL_RES(&handle, last_directory);
        zend_call_known_function(EX(func), NULL, NULL, return_value, 1, &handle, NULL);
    } else {
        zend_type_error("No resource supplied");
    }
}

#define DIRECTORY_USERS(X) X(closedir) X(readdir) X(rewinddir)
#define DEFINE_USER(name)                                                                          \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        use_directory(INTERNAL_FUNCTION_PARAM_PASSTHRU, engine_##name);                            \
    }
DIRECTORY_USERS(DEFINE_USER)

static void add_states(void)
{
    /* user_wrapper_opener() sets these while it calls stream_open(). */
    PHP_SCOPE_CALLBACK_GLOBAL(FG(user_stream_current_filename));
    PHP_SCOPE_CALLBACK_GLOBAL(PG(in_user_include));

    php_scope_add_request_state(&wrapper_errors);
    PHP_SCOPE_MOVE_ALL(HashTable *, FG(wrapper_errors));
    PHP_SCOPE_WATCH(FG(wrapper_errors));

    php_scope_add_request_state(&directory);
    PHP_SCOPE_MOVE_ALL(zend_resource *, last_directory);
#if PHP_SCOPE_HAS_LAST_HTTP_HEADERS
    static const php_scope_request_state http_headers = {
        .size = sizeof(zval),
        .destroy = php_scope_destroy_zval_state,
    };
    php_scope_add_request_state(&http_headers);
    PHP_SCOPE_MOVE_ALL(zval, BG(last_http_headers));
    PHP_SCOPE_WATCH(Z_TYPE_INFO(BG(last_http_headers)));
#endif
}

static bool wrap_functions(void)
{
#define WRAP(name) php_scope_wrap(NULL, #name, wrap_##name, &engine_##name);
    DIRECTORY_USERS(WRAP)
    WRAP(opendir)
    WRAP(dir)
    return true;
}

const php_scope_feature php_scope_ext_standard_streams_feature = {
    .startup = wrap_functions,
    .first_use = add_states,
};
