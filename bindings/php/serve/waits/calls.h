/* Runs calls under a guard, and lists the functions that get one. */
#ifndef PHP_SCOPE_SERVE_WAITS_CALLS_H
#define PHP_SCOPE_SERVE_WAITS_CALLS_H

#include "uses.h"

#pragma GCC visibility push(hidden)

/* Where a listed function keeps its own handler, and a suspended fiber its guard. */
extern int php_scope_guard_slot;

/* For work that is no function call. `object` and `body` may be NULL. False if it was refused. */
bool php_scope_run_under(const php_scope_rule *rule, zend_object *object, void (*body)(void *),
                         void *argument);

/* For a function that points into its by-reference arguments while it waits, when another fiber
 * could assign to them. It gets references of its own, whose values are assigned afterwards. */
void php_scope_call_apart(INTERNAL_FUNCTION_PARAMETERS, zif_handler handler);
/* An `around` that does so. */
ZEND_NAMED_FUNCTION(php_scope_call_with_own_references);

static zend_always_inline zif_handler php_scope_own_handler(const zend_function *function)
{
    return (zif_handler)function->internal_function.reserved[php_scope_guard_slot];
}

/* After `uses` has said no. */
bool php_scope_admit_in_turn(php_scope_call_guard *guard);
void php_scope_let_go(php_scope_call_guard *guard);
ZEND_NORETURN void php_scope_let_go_and_bail_out(php_scope_call_guard *guard);

static zend_always_inline void php_scope_call_if_admitted(const php_scope_rule *rule,
                                                          php_scope_call_guard *guard)
{
    if (!rule->uses || EXPECTED(rule->uses(guard)) || php_scope_admit_in_turn(guard)) {
        php_scope_current_guard = guard;
        (rule->around ? rule->around : php_scope_own_handler(guard->frame->func))(guard->frame,
                                                                                  guard->result);
        php_scope_current_guard = guard->outer;
    }
}

static zend_always_inline void php_scope_let_go_if_needed(const php_scope_rule *rule,
                                                          php_scope_call_guard *guard)
{
    if (rule->after ||
        UNEXPECTED(guard->hold || guard->connection || guard->may_change_transaction)) {
        php_scope_let_go(guard);
    }
}

/* Each rule gets a copy, without the steps that it does not have. A function that calls setjmp()
 * could not be inlined. */
#define PHP_SCOPE_CALL_UNDER(own_rule, own_frame, own_result, own_object)                          \
    php_scope_call_guard guard = {.rule = (own_rule),                                              \
                                  .frame = (own_frame),                                            \
                                  .result = (own_result),                                          \
                                  .outer = php_scope_current_guard,                                \
                                  .instance = php_scope_current_instance,                          \
                                  .object = (own_object)};                                         \
    zend_try                                                                                       \
    {                                                                                              \
        php_scope_call_if_admitted(own_rule, &guard);                                              \
    }                                                                                              \
    zend_catch                                                                                     \
    {                                                                                              \
        php_scope_let_go_and_bail_out(&guard);                                                     \
    }                                                                                              \
    zend_end_try();                                                                                \
    php_scope_let_go_if_needed(own_rule, &guard)

/* Defines `name`, the handler for functions that follow the rule with these fields. */
#define PHP_SCOPE_DEFINE_RULE(name, ...)                                                           \
    static const php_scope_rule name##_rule = {__VA_ARGS__};                                       \
    static ZEND_NAMED_FUNCTION(name##_under_guard)                                                 \
    {                                                                                              \
        PHP_SCOPE_CALL_UNDER(&name##_rule, execute_data, return_value, NULL);                      \
    }                                                                                              \
    static ZEND_NAMED_FUNCTION(name)                                                               \
    {                                                                                              \
        if (php_scope_guards_are_on) {                                                             \
            name##_under_guard(execute_data, return_value);                                        \
        } else {                                                                                   \
            php_scope_own_handler(EX(func))(execute_data, return_value);                           \
        }                                                                                          \
    }

/* Listing happens before any script is compiled, as the JIT and subclasses copy handlers. The first
 * rule that a function is listed with stays. */
void php_scope_list_function(zend_function *function, zif_handler rule);
/* `names` are in lower case, and separated by spaces. `ce` is NULL for functions. */
void php_scope_list_names(const zend_class_entry *ce, const char *names, zif_handler rule);
/* `ce` may be NULL. */
void php_scope_list_methods(const zend_class_entry *ce, zif_handler rule);
/* `is_exempt` may be NULL. */
void php_scope_list_module(const zend_module_entry *module, zif_handler rule,
                           bool (*is_exempt)(const zend_function_entry *entry));

/* A fiber switch observer. */
void php_scope_switch_guards(zend_fiber_context *from, zend_fiber_context *to);

#pragma GCC visibility pop

#endif
