#include "shared.h"

#include "instance.h"

/* A second copy of a loop's statics would be a second loop, which nobody runs. */
static const char *const always_shared[] = {"Amp\\", "React\\Async\\", "React\\EventLoop\\",
                                            "Revolt\\", "Scope\\Adapters\\"};

static PHP_SCOPE_PER_THREAD zend_array *prefixes; /* keys in lower case */
#define prefixes PHP_SCOPE_THREAD_COPY(prefixes)

typedef struct name {
    const char *text;
    size_t length;
} name;

/* "App\Log" is that class and that namespace, but not App\Login. */
static bool is_under(name subject, const char *prefix, size_t length)
{
    return subject.length >= length &&
           zend_binary_strcasecmp(subject.text, length, prefix, length) == 0 &&
           (prefix[length - 1] == '\\' || strchr("\\:(", subject.text[length]));
}

static bool is_always_shared(name subject)
{
    for (size_t i = 0; i < sizeof(always_shared) / sizeof(always_shared[0]); i++) {
        if (is_under(subject, always_shared[i], strlen(always_shared[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_shared_by_program(name subject)
{
    if (!prefixes) {
        return false;
    }
    const zend_string *prefix = NULL;
    ZEND_HASH_FOREACH_STR_KEY (prefixes, prefix) {
        if (is_under(subject, ZSTR_VAL(prefix), ZSTR_LEN(prefix))) {
            return true;
        }
    }
    ZEND_HASH_FOREACH_END();
    return false;
}

static name name_of(const zend_class_entry *ce, const zend_string *function_name)
{
    static const char closure[] = "{closure:"; /* zend_begin_func_decl() adds its function's name */
    const zend_string *whole = ce ? ce->name : function_name;
    /* An anonymous class is named after its parent, which says nothing of whose it is. */
    if (!whole || (ce && (ce->ce_flags & ZEND_ACC_ANON_CLASS))) {
        return (name){"", 0};
    }
    const char *text = ZSTR_VAL(whole);
    while (strncmp(text, closure, strlen(closure)) == 0) {
        text += strlen(closure);
    }
    return (name){text, ZSTR_LEN(whole) - (size_t)(text - ZSTR_VAL(whole))};
}

bool php_scope_is_shared(const zend_class_entry *ce, const zend_string *function_name)
{
    name subject = name_of(ce, function_name);
    return is_always_shared(subject) || is_shared_by_program(subject);
}

/* ZEND_INCLUDE_OR_EVAL gives a file the class of the method that includes it, and the file passes
 * that on to its closures. Neither is the class's code. */
static name name_of_code(const zend_op_array *code)
{
    const zend_class_entry *ce = code->scope;
    bool is_method =
        code->function_name &&
        (code->fn_flags & (ZEND_ACC_CLOSURE | ZEND_ACC_FAKE_CLOSURE)) != ZEND_ACC_CLOSURE;
    bool is_of_class =
        ce && (is_method || (ce->type == ZEND_USER_CLASS &&
                             zend_string_equals(ce->info.user.filename, code->filename)));
    return name_of(is_of_class ? ce : NULL, code->function_name);
}

/* The loops are beneath everybody's code, so they count only where they are the one that calls. */
bool php_scope_is_in_shared_code(void)
{
    const php_scope_request *request = php_scope_current_request;
    const zend_fiber *fiber = EG(active_fiber);
    bool is_innermost = true;
    for (const zend_execute_data *frame = EG(current_execute_data);
         frame && !(request && frame == request->frame) && !(fiber && frame == fiber->stack_bottom);
         frame = frame->prev_execute_data) {
        if (!frame->func || !ZEND_USER_CODE(frame->func->type)) {
            continue;
        }
        name subject = name_of_code(&frame->func->op_array);
        if ((is_innermost && is_always_shared(subject)) || is_shared_by_program(subject)) {
            return true;
        }
        if (!prefixes) {
            break;
        }
        is_innermost = false;
    }
    return false;
}

bool php_scope_add_shared(const char *prefix, size_t length)
{
    zend_string *key = zend_string_alloc(length, false);
    zend_str_tolower_copy(ZSTR_VAL(key), prefix, length);
    prefixes = prefixes ? prefixes : zend_new_array(0);
    bool is_new = zend_hash_add_empty_element(prefixes, key);
    zend_string_release(key);
    return is_new;
}

void php_scope_forget_shared(void)
{
    if (prefixes) {
        zend_array_destroy(prefixes);
        prefixes = NULL;
    }
}
