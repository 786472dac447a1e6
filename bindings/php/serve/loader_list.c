/* spl_perform_autoload() walks the list by position. It can pass over a loader if another fiber
 * changes the list meanwhile, so the walk is then repeated, on a copy. */
#include "loader_list.h"

#include "../engine/modules.h"
#include "aside.h"

static __typeof__(zend_autoload) next_autoload;
static zif_handler engine_register;
static zif_handler engine_unregister;
static zif_handler engine_functions;

static PHP_SCOPE_PER_THREAD uint32_t all_changes;
/* While the running fiber loads a class, one more than the changes that it has made; otherwise 0.
 */
static PHP_SCOPE_PER_THREAD uint32_t own_changes;
#define all_changes PHP_SCOPE_THREAD_COPY(all_changes)
#define own_changes PHP_SCOPE_THREAD_COPY(own_changes)

void php_scope_list_loaders(zval *list)
{
    zend_execute_data no_arguments = {0};
    ZVAL_EMPTY_ARRAY(list);
    if (engine_functions) {
        engine_functions(&no_arguments, list);
    }
}

/* By name and not as a callable, since a private method can be a loader. */
static zend_function *find_method(const zval *loader, zend_fcall_info_cache *cache)
{
    const zval *target = zend_hash_index_find(Z_ARR_P(loader), 0);
    cache->object = Z_TYPE_P(target) == IS_OBJECT ? Z_OBJ_P(target) : NULL;
    cache->called_scope = cache->object ? cache->object->ce : zend_lookup_class(Z_STR_P(target));
    cache->function_handler = zend_hash_find_ptr_lc(
        &cache->called_scope->function_table, Z_STR_P(zend_hash_index_find(Z_ARR_P(loader), 1)));
    return cache->function_handler;
}

void php_scope_try_loader(const zval *loader, php_scope_wanted_class *wanted)
{
    if (Z_ISUNDEF_P(loader) || !php_scope_is_still_wanted(wanted)) {
        return;
    }
    zval name;
    zval result;
    zend_fcall_info call = {
        .size = sizeof(call), .retval = &result, .params = &name, .param_count = 1};
    zend_fcall_info_cache cache = {0};
    ZVAL_STR(&name, wanted->name);
    /* Held, as it may unregister itself. */
    ZVAL_COPY(&call.function_name, loader);
    bool is_method = Z_TYPE_P(loader) == IS_ARRAY && find_method(loader, &cache);
    zend_call_function(&call, is_method ? &cache : NULL);
    zval_ptr_dtor(&result);
    zval_ptr_dtor(&call.function_name);
    wanted->found =
        EG(exception) ? NULL : zend_hash_find_ptr(EG(class_table), wanted->lower_case_name);
}

void php_scope_try_loaders(const zval *list, php_scope_wanted_class *wanted)
{
    const zval *loader = NULL;
    ZEND_HASH_FOREACH_VAL (Z_ARR_P(list), loader) {
        php_scope_try_loader(loader, wanted);
    }
    ZEND_HASH_FOREACH_END();
}

static zend_never_inline zend_class_entry *load(zend_string *name, zend_string *lower_case_name)
{
    bool is_outermost = !own_changes;
    own_changes += is_outermost;
    uint32_t others_changes = all_changes - own_changes;
    php_scope_wanted_class wanted = {name, lower_case_name, next_autoload(name, lower_case_name)};
    bool is_disturbed = all_changes - own_changes != others_changes;
    own_changes = is_outermost ? 0 : own_changes;
    if (UNEXPECTED(is_disturbed) && php_scope_is_still_wanted(&wanted)) {
        zval list;
        php_scope_list_loaders(&list);
        php_scope_try_loaders(&list, &wanted);
        zval_ptr_dtor(&list);
    }
    return EG(exception) ? NULL : wanted.found;
}

/* Before the first request, all fibers would share one count. */
static zend_class_entry *autoload(zend_string *name, zend_string *lower_case_name)
{
    return (php_scope_is_serving ? load : next_autoload)(name, lower_case_name);
}

static void count_change(void)
{
    all_changes++;
    own_changes += own_changes != 0;
}

static ZEND_NAMED_FUNCTION(wrap_register)
{
    count_change();
    engine_register(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static ZEND_NAMED_FUNCTION(wrap_unregister)
{
    count_change();
    engine_unregister(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static bool hook_spl(void)
{
    next_autoload = zend_autoload;
    zend_autoload = autoload;
    php_scope_wrap(NULL, "spl_autoload_register", wrap_register, &engine_register);
    php_scope_wrap(NULL, "spl_autoload_unregister", wrap_unregister, &engine_unregister);
    const zend_internal_function *lister =
        zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("spl_autoload_functions"));
    engine_functions = lister ? lister->handler : NULL;
    return true;
}

static void unhook_spl(void)
{
    zend_autoload = next_autoload;
}

static void keep_count_for_each_fiber(void)
{
    php_scope_add_callback_global(&own_changes, sizeof(own_changes), &(uint32_t){0});
}

const php_scope_feature php_scope_loader_list_feature = {
    .startup = hook_spl,
    .first_use = keep_count_for_each_fiber,
    .shutdown = unhook_spl,
};
