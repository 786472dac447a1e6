/* SPL's list is private, so it stays the root's, and in an instance its functions are ours. */
#include "loaders.h"

#include "ext/standard/php_array.h"

static zif_handler engine_register;
static zif_handler engine_unregister;
static zif_handler engine_functions;

/* ---- Lists ---- */

static Bucket *find_loader(zend_array *list, zval *loader)
{
    for (uint32_t i = 0; list && i < list->nNumUsed; i++) {
        if (zend_is_identical(&list->arData[i].val, loader)) {
            return &list->arData[i];
        }
    }
    return NULL;
}

static bool is_root_loader(zval *loader)
{
    zval list;
    zval *entry = NULL;
    bool is_listed = false;
    php_scope_list_loaders(&list);
    ZEND_HASH_FOREACH_VAL (Z_ARR(list), entry) {
        is_listed |= zend_is_identical(entry, loader);
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&list);
    return is_listed;
}

static void add_loader(zend_array **list, zval *loader)
{
    if (!*list) {
        *list = zend_new_array(0);
        zend_hash_real_init_mixed(*list);
    }
    Z_TRY_ADDREF_P(loader);
    zend_hash_next_index_insert(*list, loader);
}

static bool remove_loader(zend_array *list, zval *loader)
{
    Bucket *bucket = find_loader(list, loader);
    if (bucket) {
        zend_hash_del_bucket(list, bucket);
    }
    return bucket;
}

/* ---- Calling them ---- */

/* By position, as a loader may register and unregister others. */
void php_scope_try_prepended_loaders(void *wanted)
{
    zend_array *const *list = &php_scope_live_record()->loaders.prepended;
    for (uint32_t i = *list ? (*list)->nNumUsed : 0; i-- > 0;) {
        if (*list && i < (*list)->nNumUsed) {
            php_scope_try_loader(&(*list)->arData[i].val, wanted);
        }
    }
}

void php_scope_try_appended_loaders(void *wanted)
{
    zend_array *const *list = &php_scope_live_record()->loaders.appended;
    for (uint32_t i = 0; *list && i < (*list)->nNumUsed; i++) {
        php_scope_try_loader(&(*list)->arData[i].val, wanted);
    }
}

static void list_visible_loaders(const php_scope_record *record, zval *visible)
{
    zval list;
    zval *loader = NULL;
    php_scope_list_loaders(&list);
    ZEND_HASH_FOREACH_VAL (Z_ARR(list), loader) {
        if (!find_loader(record->loaders.hidden, loader)) {
            Z_TRY_ADDREF_P(loader);
            add_next_index_zval(visible, loader);
        }
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&list);
}

void php_scope_try_visible_loaders(const php_scope_record *record, php_scope_wanted_class *wanted)
{
    zval visible;
    array_init(&visible);
    list_visible_loaders(record, &visible);
    php_scope_try_loaders(&visible, wanted);
    zval_ptr_dtor(&visible);
}

/* ---- SPL's functions ---- */

/* One form for all the ways to name a loader: that of spl_autoload_functions(). */
static void describe_loader(zval *loader, zval *callable, zend_fcall_info_cache *cache)
{
    if (Z_TYPE_P(callable) == IS_OBJECT) {
        ZVAL_COPY(loader, callable);
        return;
    }
    /* Parsing the arguments has released a trampoline to __call(). */
    if (!cache->function_handler) {
        zend_is_callable_ex(callable, NULL, IS_CALLABLE_SUPPRESS_DEPRECATIONS, NULL, cache, NULL);
    }
    zend_string *name = zend_string_copy(cache->function_handler->common.function_name);
    if (!cache->function_handler->common.scope) {
        ZVAL_STR(loader, name);
        return;
    }
    array_init(loader);
    if (cache->object) {
        GC_ADDREF(cache->object);
        add_next_index_object(loader, cache->object);
    } else {
        add_next_index_str(loader, zend_string_copy(cache->calling_scope->name));
    }
    add_next_index_str(loader, name);
    zend_release_fcall_info_cache(cache);
}

static bool is_autoload_call(const zval *loader)
{
    return Z_TYPE_P(loader) == IS_STRING &&
           zend_string_equals_literal(Z_STR_P(loader), "spl_autoload_call");
}

static void register_loader(php_scope_loaders *own, zval *loader, bool prepends)
{
    if (is_root_loader(loader)) {
        remove_loader(own->hidden, loader);
    } else if (!find_loader(own->prepended, loader) && !find_loader(own->appended, loader)) {
        add_loader(prepends ? &own->prepended : &own->appended, loader);
    }
}

/* SPL refuses that function by its handler, which autoload.c has replaced. */
static bool names_autoload_call(zend_execute_data *execute_data)
{
    const zval *callable = ZEND_CALL_ARG(execute_data, 1);
    if (!ZEND_NUM_ARGS() || Z_TYPE_P(callable) != IS_STRING) {
        return false;
    }
    size_t skipped = Z_STRVAL_P(callable)[0] == '\\';
    return zend_binary_strcasecmp(Z_STRVAL_P(callable) + skipped, Z_STRLEN_P(callable) - skipped,
                                  ZEND_STRL("spl_autoload_call")) == 0;
}

static ZEND_NAMED_FUNCTION(wrap_register)
{
    if (!php_scope_live_record() && !names_autoload_call(execute_data)) {
        engine_register(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    zend_fcall_info call = {0};
    zend_fcall_info_cache cache = {0};
    bool throws = true;
    bool prepends = false;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|f!bb", &call, &cache, &throws, &prepends) ==
        FAILURE) {
        RETURN_THROWS();
    }
    if (!throws) {
        php_error_docref(NULL, E_NOTICE,
                         "Argument #2 ($do_throw) has been ignored, spl_autoload_register() will "
                         "always throw");
    }
    zval loader;
    if (ZEND_FCI_INITIALIZED(call)) {
        describe_loader(&loader, &call.function_name, &cache);
    } else {
        ZVAL_STRING(&loader, "spl_autoload");
    }
    if (is_autoload_call(&loader)) {
        zend_argument_value_error(1, "must not be the spl_autoload_call() function");
    } else {
        register_loader(&php_scope_live_record()->loaders, &loader, prepends);
        RETVAL_TRUE;
    }
    zval_ptr_dtor(&loader);
}

static void list_loaders(const php_scope_record *record, zval *list)
{
    zval *loader = NULL;
    array_init(list);
    if (record->loaders.prepended) {
        ZEND_HASH_REVERSE_FOREACH_VAL(record->loaders.prepended, loader)
        {
            Z_TRY_ADDREF_P(loader);
            add_next_index_zval(list, loader);
        }
        ZEND_HASH_FOREACH_END();
    }
    list_visible_loaders(record, list);
    if (record->loaders.appended) {
        php_array_merge(Z_ARR_P(list), record->loaders.appended);
    }
}

static bool unregister_loader(php_scope_loaders *own, zval *loader)
{
    if (remove_loader(own->prepended, loader) || remove_loader(own->appended, loader)) {
        return true;
    }
    if (!is_root_loader(loader) || find_loader(own->hidden, loader)) {
        return false;
    }
    add_loader(&own->hidden, loader);
    return true;
}

static void unregister_all(php_scope_record *record)
{
    zval list;
    zval *loader = NULL;
    list_loaders(record, &list);
    ZEND_HASH_FOREACH_VAL (Z_ARR(list), loader) {
        unregister_loader(&record->loaders, loader);
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&list);
}

static ZEND_NAMED_FUNCTION(wrap_unregister)
{
    php_scope_record *record = php_scope_live_record();
    if (!record) {
        engine_unregister(INTERNAL_FUNCTION_PARAM_PASSTHRU);
        return;
    }
    zend_fcall_info call;
    zend_fcall_info_cache cache;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "f", &call, &cache) == FAILURE) {
        RETURN_THROWS();
    }
    zval loader;
    describe_loader(&loader, &call.function_name, &cache);
    if (is_autoload_call(&loader)) {
        unregister_all(record);
        RETVAL_TRUE;
    } else {
        RETVAL_BOOL(unregister_loader(&record->loaders, &loader));
    }
    zval_ptr_dtor(&loader);
}

static ZEND_NAMED_FUNCTION(wrap_functions)
{
    if (php_scope_live_record() && !ZEND_NUM_ARGS()) {
        list_loaders(php_scope_live_record(), return_value);
    } else {
        engine_functions(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
}

static bool wrap_spl(void)
{
    php_scope_wrap(NULL, "spl_autoload_register", wrap_register, &engine_register);
    php_scope_wrap(NULL, "spl_autoload_unregister", wrap_unregister, &engine_unregister);
    php_scope_wrap(NULL, "spl_autoload_functions", wrap_functions, &engine_functions);
    return true;
}

const php_scope_feature php_scope_instance_loaders_feature = {.startup = wrap_spl};
