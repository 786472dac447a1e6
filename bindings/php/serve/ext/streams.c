/* What streams remember: the last directory, and a wrapper's work in hand. */
#include "hidden.h"

/* ext/standard's own, which readdir() and its like use when given none, cannot be reached. */
ZEND_TLS zend_resource *last_directory;

static void release_wrapper_errors(void *state)
{
    HashTable *errors = *(HashTable **)state;
    zend_hash_destroy(errors);
    FREE_HASHTABLE(errors);
}

static void note_directory(const zval *handle)
{
    if (php_scope_current_request && Z_TYPE_P(handle) == IS_RESOURCE) {
        php_scope_own_pieces(PHP_SCOPE_PIECE(DIRECTORY));
        GC_ADDREF(Z_RES_P(handle));
        php_scope_release_resource((void *)&last_directory);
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

static void describe_pieces(void)
{
    PHP_SCOPE_DESCRIBE(OPENING_STREAM, PHP_SCOPE_POINTER(FG(user_stream_current_filename)));
    PHP_SCOPE_DESCRIBE(WRAPPER_ERRORS, PHP_SCOPE_POINTER(FG(wrapper_errors)),
                       .release = release_wrapper_errors);
    PHP_SCOPE_DESCRIBE(USER_INCLUDE, PHP_SCOPE_FIELD(PG(in_user_include)));
    PHP_SCOPE_DESCRIBE(DIRECTORY, PHP_SCOPE_POINTER(last_directory),
                       .release = php_scope_release_resource);
#if PHP_VERSION_ID >= 80400
    PHP_SCOPE_DESCRIBE(HTTP_HEADERS, PHP_SCOPE_FIELD(BG(last_http_headers)),
                       .release = php_scope_release_value);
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

const php_scope_feature php_scope_hidden_streams_feature = {
    .startup = wrap_functions,
    .first_use = describe_pieces,
};
