/* Loading a class while instances exist: an instance's prepended loaders, the root's, and then its
 * others. The root's run in a scope of their own, which has the root's values but is still part of
 * the request, so that errors and output are the request's. */
#include "../../scope/bound_closure.h"
#include "loaders.h"
#include "root_files.h"
#include "tenancy.h"

#include "zend_interfaces.h"

static zend_class_entry *(*next_autoload)(zend_string *name, zend_string *lower_case_name);

typedef struct root_load {
    php_scope_wanted_class *wanted;
    const php_scope_record *asker; /* NULL for the root itself */
} root_load;

static void call_root_loaders(void *argument)
{
    const root_load *load = argument;
    php_scope_wanted_class *wanted = load->wanted;
    const zend_array *hidden = load->asker ? load->asker->loaders.hidden : NULL;
    if (hidden && zend_hash_num_elements(hidden)) {
        php_scope_try_visible_loaders(load->asker, wanted);
    } else {
        wanted->found = next_autoload(wanted->name, wanted->lower_case_name);
    }
}

static void load_in_root(root_load *load)
{
    php_scope_load_for_all(load->wanted->lower_case_name, call_root_loaders, load);
}

static void enter_and_load(void *argument)
{
    php_scope_show_root_server(((root_load *)argument)->asker);
    load_in_root(argument);
}

/* A framework's error handler needs its own statics. Returns the closure that now stands for it. */
static zend_object *bind_error_handler(zval *original)
{
    zval closure;
    ZVAL_COPY_VALUE(original, &EG(user_error_handler));
    if (php_scope_is_closure(original)) {
        ZVAL_COPY(&closure, original);
    } else if (!Z_ISUNDEF_P(original) && zend_is_callable(original, 0, NULL)) {
        zend_call_method_with_1_params(NULL, zend_ce_closure, NULL, "fromcallable", &closure,
                                       original);
    } else {
        return NULL;
    }
    if (Z_TYPE(closure) != IS_OBJECT) {
        return NULL;
    }
    php_scope_bind(&EG(user_error_handler), Z_OBJ(closure),
                   php_scope_object_of(php_scope_current()));
    zval_ptr_dtor(&closure);
    Z_ADDREF(EG(user_error_handler));
    return Z_OBJ(EG(user_error_handler));
}

static void unbind_error_handler(zend_object *bound, zval *original)
{
    if (Z_TYPE(EG(user_error_handler)) == IS_OBJECT && Z_OBJ(EG(user_error_handler)) == bound) {
        GC_DELREF(bound);
        ZVAL_COPY_VALUE(&EG(user_error_handler), original);
    } else {
        zval_ptr_dtor(original);
    }
    OBJ_RELEASE(bound);
}

/* So does the callback of an output buffer, which a write calls if it has a chunk size. Returns the
 * buffer that holds the output back from it, or NULL. */
static const php_output_handler *hold_output_back(void)
{
    php_output_handler **handlers = zend_stack_base(&OG(handlers));
    for (int i = 0; i < OG(handlers).top && !OG(running); i++) {
        if (handlers[i]->size && (handlers[i]->flags & PHP_OUTPUT_HANDLER_USER)) {
            return php_output_start_default() == SUCCESS ? OG(active) : NULL;
        }
    }
    return NULL;
}

static void pass_output_on(void *argument)
{
    (void)argument;
    php_output_end();
}

static void visit_root(root_load *load)
{
    zend_object *scope = php_scope_ce->create_object(php_scope_ce);
    php_scope_tenancy *tenancy = php_scope_move_in(php_scope_of(scope), NULL);
    if (tenancy) {
        zval handler;
        zend_object *bound = bind_error_handler(&handler);
        const php_output_handler *buffer = hold_output_back();
        tenancy->asking_scope = php_scope_current();
        php_scope_run(php_scope_of(scope), enter_and_load, load);
        tenancy->asking_scope = NULL;
        if (bound) {
            unbind_error_handler(bound, &handler);
        }
        if (buffer && buffer == OG(active) && !OG(running)) {
            php_scope_despite_exception(pass_output_on, NULL);
        }
    }
    OBJ_RELEASE(scope);
}

static void try_own(scope_t *asking, void (*loaders)(void *wanted), php_scope_wanted_class *wanted)
{
    if (asking == php_scope_current()) {
        loaders(wanted);
    } else {
        php_scope_run(asking, loaders, wanted);
    }
}

static zend_class_entry *autoload(zend_string *name, zend_string *lower_case_name)
{
    if (EXPECTED(!php_scope_records)) {
        return next_autoload(name, lower_case_name);
    }
    scope_t *asking = php_scope_tenancy_of(php_scope_current())->asking_scope;
    asking = asking ? asking : php_scope_current();
    php_scope_wanted_class wanted = {name, lower_case_name, NULL};
    const php_scope_record *asker = php_scope_record_of(php_scope_tenancy_of(asking));
    root_load load = {&wanted, asker};
    if (asker && asker->loaders.prepended) {
        try_own(asking, php_scope_try_prepended_loaders, &wanted);
    }
    if (php_scope_is_still_wanted(&wanted)) {
        (php_scope_live_record() ? visit_root : load_in_root)(&load);
    }
    if (asker && asker->loaders.appended && php_scope_is_still_wanted(&wanted)) {
        try_own(asking, php_scope_try_appended_loaders, &wanted);
    }
    /* As spl_perform_autoload(). A stopped request gets its exit on the way back from the root. */
    return EG(exception) ? NULL : wanted.found;
}

static bool hook_autoload(void)
{
    next_autoload = zend_autoload;
    zend_autoload = autoload;
    return true;
}

static void unhook_autoload(void)
{
    zend_autoload = next_autoload;
}

const php_scope_feature php_scope_instance_autoload_feature = {.startup = hook_autoload,
                                                               .shutdown = unhook_autoload};
