/* zend_lookup_class_ex() finds no class, and calls no autoloader, if the name is in EG(in_autoload)
 * or the class is not linked yet. Both mean recursion to it. Here a request waits instead. */
#include "autoload.h"

#include "../engine/once.h"
#include "aside.h"
#include "client/safe_points.h"
#include "turns.h"

static __typeof__(zend_autoload) next_autoload;

/* ---- Hiding a class that is not linked ---- */

static zend_string *hidden_name(const zend_string *name)
{
    return zend_string_concat2(ZEND_STRL("\0unlinked "), ZSTR_VAL(name), ZSTR_LEN(name));
}

static bool rename_class(zend_string *from, zend_string *to)
{
    zval *entry = zend_hash_find(EG(class_table), from);
    return entry && zend_hash_set_bucket_key(EG(class_table), (Bucket *)entry, to);
}

static void reveal(zend_string *name)
{
    zend_string *hidden = hidden_name(name);
    rename_class(hidden, name);
    zend_string_release(hidden);
}

static void take_class_back(void *name, uint64_t took_turn)
{
    reveal(name);
    if (took_turn) {
        php_scope_end_turn(name);
    }
}

static zend_string *name_declared_by(const zend_execute_data *frame)
{
    const zend_op *opline = frame->func && ZEND_USER_CODE(frame->func->type) ? frame->opline : NULL;
    bool is_declaring = opline && (opline->opcode == ZEND_DECLARE_CLASS ||
                                   opline->opcode == ZEND_DECLARE_CLASS_DELAYED ||
                                   opline->opcode == ZEND_DECLARE_ANON_CLASS);
    return is_declaring ? Z_STR_P(RT_CONSTANT(opline, opline->op1)) : NULL;
}

static const zend_class_entry *class_declared_by(const zend_execute_data *frame)
{
    zend_string *name = frame ? name_declared_by(frame) : NULL;
    return name ? zend_hash_find_ptr(EG(class_table), name) : NULL;
}

static void take_needed_classes_back(void *names, uint64_t unused)
{
    (void)unused;
    if (CG(delayed_autoloads)) {
        zend_hash_destroy(CG(delayed_autoloads));
        FREE_HASHTABLE(CG(delayed_autoloads));
    }
    CG(delayed_autoloads) = names;
}

void php_scope_set_unlinked_class_aside(const zend_execute_data *frame)
{
    const zend_class_entry *class = class_declared_by(frame);
    /* load_delayed_classes() counts on having loaded those that are gone from this list. */
    if (class && CG(delayed_autoloads)) {
        php_scope_set_aside(take_needed_classes_back, CG(delayed_autoloads), 0);
        CG(delayed_autoloads) = NULL;
    }
    /* If a function ran its declaration again, do_bind_class() would have to find the class. */
    if (!class || (class->ce_flags & (ZEND_ACC_LINKED | ZEND_ACC_ANON_CLASS)) ||
        !(ZEND_CALL_INFO(frame) & ZEND_CALL_CODE)) {
        return;
    }
    zend_string *name = name_declared_by(frame);
    zend_string *hidden = hidden_name(name);
    if (rename_class(name, hidden)) {
        /* It has none if the class is not being autoloaded. */
        php_scope_set_aside(take_class_back, name, php_scope_take_turn(name));
    }
    zend_string_release(hidden);
}

/* ---- Keeping an autoloader that is unregistered ---- */

static PHP_SCOPE_PER_THREAD uint32_t load_count; /* in all fibers */
static PHP_SCOPE_PER_THREAD HashTable *unregistered;
#define load_count PHP_SCOPE_THREAD_COPY(load_count)
#define unregistered PHP_SCOPE_THREAD_COPY(unregistered)

static zif_handler engine_unregister;

/* spl_perform_autoload() only borrows its object, and another request may be suspended in it. */
static ZEND_NAMED_FUNCTION(wrap_unregister)
{
    engine_unregister(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (load_count && Z_TYPE_P(return_value) == IS_TRUE) {
        zval *loader = ZEND_CALL_ARG(execute_data, 1);
        unregistered = unregistered ? unregistered : zend_new_array(0);
        Z_TRY_ADDREF_P(loader);
        zend_hash_next_index_insert_new(unregistered, loader);
    }
}

static void release_unregistered(void)
{
    php_scope_release_array(&unregistered);
}

/* ---- Autoloading ---- */

static bool is_checking_variance(void)
{
    const zend_class_entry *class = class_declared_by(EG(current_execute_data));
    return class && (class->ce_flags & ZEND_ACC_NEARLY_LINKED);
}

/* Returns whether the class is this request's to load. */
static bool wait_for_class(zend_string *key, zend_class_entry *volatile *class)
{
    php_scope_turn turn = php_scope_wait_for_turn(key, is_checking_variance());
    if (turn == PHP_SCOPE_TURN_IS_CIRCULAR) {
        /* load_delayed_classes() can work with one that is not linked. */
        reveal(key);
    }
    zend_class_entry *found =
        turn == PHP_SCOPE_TURN_CAME ? zend_hash_find_ptr(EG(class_table), key) : NULL;
    *class = found && (found->ce_flags & ZEND_ACC_LINKED) ? found : NULL;
    return turn == PHP_SCOPE_TURN_IS_FREE || (turn == PHP_SCOPE_TURN_CAME && !found);
}

static zend_class_entry *load(zend_string *name, zend_string *key)
{
    zend_class_entry *volatile class = NULL;
    volatile bool has_turn = false;
    volatile bool has_returned = false;
    uint32_t depth = php_scope_autoload_depth++;
    load_count++;
    zend_try
    {
        has_turn = wait_for_class(key, &class) && php_scope_take_turn(key);
        if (has_turn) {
            class = next_autoload(name, key);
        }
        has_returned = true;
    }
    zend_end_try();
    if (has_turn) {
        php_scope_end_turn(key);
    }
    php_scope_autoload_depth = depth;
    load_count--;
    if (!has_returned) {
        zend_bailout();
    }
    if (!load_count && unregistered) {
        release_unregistered();
        return EG(exception) ? NULL : class;
    }
    return class;
}

static zend_class_entry *autoload(zend_string *name, zend_string *key)
{
    if (!php_scope_is_serving) {
        return next_autoload(name, key);
    }
    zend_hash_del(EG(in_autoload), key);
    const zend_class_entry *declared = class_declared_by(EG(current_execute_data));
    bool links_in_place = declared && (declared->ce_flags & ZEND_ACC_ANON_CLASS) &&
                          !(declared->ce_flags &
                            (ZEND_ACC_IMMUTABLE | ZEND_ACC_FILE_CACHED | ZEND_ACC_NEARLY_LINKED));
    zend_class_entry *class = load(name, key);
    /* zend_do_link_class() would go on to link it a second time. */
    if (links_in_place && (declared->ce_flags & (ZEND_ACC_LINKED | ZEND_ACC_NEARLY_LINKED))) {
        zend_throw_error(NULL, "Another fiber declared this anonymous class while %s was loading",
                         ZSTR_VAL(name));
        return NULL;
    }
    return class;
}

static zif_handler engine_call;

/* It bypasses zend_autoload. An autoloader may use it to pass its own class on to others. */
static ZEND_NAMED_FUNCTION(wrap_call)
{
    zend_string *name = NULL;
    if (!php_scope_is_serving) {
        engine_call(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    } else if (zend_parse_parameters(ZEND_NUM_ARGS(), "S", &name) == SUCCESS) {
        zend_string *key = zend_string_tolower(name);
        (php_scope_has_turn(key) ? next_autoload : load)(name, key);
        zend_string_release(key);
    }
}

/* ---- Life ---- */

static bool wrap_functions(void)
{
    php_scope_wrap(NULL, "spl_autoload_unregister", wrap_unregister, &engine_unregister);
    php_scope_wrap(NULL, "spl_autoload_call", wrap_call, &engine_call);
    return true;
}

static void hook_autoload(void)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_autoload, autoload, next_autoload);
    }
    load_count = 0;
    PHP_SCOPE_CALLBACK_GLOBAL(php_scope_autoload_depth);
}

const php_scope_feature php_scope_autoload_feature = {
    .startup = wrap_functions,
    .first_use = hook_autoload,
    .deactivate = release_unregistered,
};
