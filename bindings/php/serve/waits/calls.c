#include "calls.h"

#include "suspension.h"
#include "transactions.h"

enum { MOST_REFERENCES = 5 };

int php_scope_guard_slot;

/* ---- Before a call ---- */

static bool wait_for_turn(php_scope_call_guard *guard)
{
    php_scope_turn *turn = guard->obstacle;
    php_scope_call_hold *hold = php_scope_hold_of(guard);
    guard->obstacle = NULL;
    php_scope_join_queue(hold, turn);
    while (turn->holder && !EG(exception)) {
        if (!php_scope_may_suspend(guard) || !php_scope_suspend(guard, NULL, 0, PHP_SCOPE_NEVER)) {
            php_scope_refuse_busy();
        }
    }
    php_scope_leave_queue(hold);
    return !EG(exception);
}

bool php_scope_admit_in_turn(php_scope_call_guard *guard)
{
    while (guard->obstacle && wait_for_turn(guard)) {
        if (guard->rule->uses(guard)) {
            return true;
        }
    }
    guard->result = NULL;
    return false;
}

/* ---- After it ---- */

void php_scope_let_go(php_scope_call_guard *guard)
{
    zval *result = guard->result;
    php_scope_connection *connection = guard->connection;
    zend_object *kept = connection ? connection->object : NULL;
    if (guard->hold) {
        php_scope_finish_suspending(guard);
    }
    if (guard->rule->after && result) {
        guard->rule->after(guard, result);
    } else if (connection && !kept) {
        php_scope_settle_connection(connection->kind, connection, NULL);
    }
    if (guard->may_change_transaction && result) {
        php_scope_note_transaction(guard->rule->kind, guard->object);
    }
    if (guard->hold) {
        php_scope_release_hold(guard->hold, true);
    }
    php_scope_release_object(&kept);
}

void php_scope_let_go_and_bail_out(php_scope_call_guard *guard)
{
    php_scope_current_guard = guard->outer;
    if (guard->hold) {
        php_scope_finish_suspending(guard);
        php_scope_release_hold(guard->hold, false);
    }
    zend_bailout();
}

/* ---- Special calls ---- */

void php_scope_call_apart(INTERNAL_FUNCTION_PARAMETERS, zif_handler handler)
{
    zval shared[MOST_REFERENCES];
    uint32_t count = php_scope_current_instance ? MIN(ZEND_NUM_ARGS(), MOST_REFERENCES) : 0;
    for (uint32_t i = 0; i < count; i++) {
        zval *argument = ZEND_CALL_ARG(execute_data, i + 1);
        ZVAL_COPY_VALUE(&shared[i], argument);
        if (Z_ISREF_P(argument)) {
            Z_TRY_ADDREF_P(Z_REFVAL(shared[i]));
            ZVAL_NEW_REF(argument, Z_REFVAL(shared[i]));
        }
    }
    handler(execute_data, return_value);
    for (uint32_t i = 0; i < count; i++) {
        zval *argument = ZEND_CALL_ARG(execute_data, i + 1);
        if (Z_ISREF(shared[i])) {
            ZEND_TRY_ASSIGN_REF_COPY(&shared[i], Z_REFVAL_P(argument));
            zval_ptr_dtor(&shared[i]);
        }
    }
}

ZEND_NAMED_FUNCTION(php_scope_call_with_own_references)
{
    php_scope_call_apart(execute_data, return_value, php_scope_own_handler(EX(func)));
}

/* It stands in for the result, of which there is none. */
typedef struct work {
    zval result;
    void (*body)(void *argument);
    void *argument;
    bool is_admitted;
} work;

static ZEND_NAMED_FUNCTION(do_work)
{
    (void)execute_data;
    work *own = (work *)return_value;
    own->is_admitted = true;
    if (own->body) {
        own->body(own->argument);
    }
}

bool php_scope_run_under(const php_scope_rule *rule, zend_object *object, void (*body)(void *),
                         void *argument)
{
    work own = {.body = body, .argument = argument};
    php_scope_rule for_work = *rule;
    for_work.around = do_work;
    PHP_SCOPE_CALL_UNDER(&for_work, EG(current_execute_data), &own.result, object);
    return own.is_admitted;
}

/* ---- Switches ---- */

/* Other extensions' contexts do not start with zeroes in their slots. */
static void **slot_of(zend_fiber_context *context)
{
    return context->kind == zend_ce_fiber || context == EG(main_fiber_context)
               ? &context->reserved[php_scope_guard_slot]
               : NULL;
}

/* A callback may suspend by choice, with the call beneath it half done. */
void php_scope_switch_guards(zend_fiber_context *from, zend_fiber_context *to)
{
    void **slot = NULL;
    if (php_scope_current_guard) {
        php_scope_claim_for(php_scope_current_guard);
        if ((slot = slot_of(from))) {
            *slot = php_scope_current_guard;
        }
    }
    slot = slot_of(to);
    php_scope_current_guard = slot ? *slot : NULL;
    if (slot) {
        *slot = NULL;
    }
}

/* ---- Listing ---- */

void php_scope_list_function(zend_function *function, zif_handler rule)
{
    zend_internal_function *internal = &function->internal_function;
    if (function->type == ZEND_INTERNAL_FUNCTION && internal->handler &&
        !internal->reserved[php_scope_guard_slot]) {
        internal->reserved[php_scope_guard_slot] = (void *)internal->handler;
        internal->handler = rule;
    }
}

void php_scope_list_names(const zend_class_entry *ce, const char *names, zif_handler rule)
{
    const HashTable *table = ce ? &ce->function_table : CG(function_table);
    for (const char *end = names; *end; names = end + 1) {
        end = strchrnul(names, ' ');
        zend_function *function = zend_hash_str_find_ptr(table, names, (size_t)(end - names));
        if (function) {
            php_scope_list_function(function, rule);
        }
    }
}

void php_scope_list_methods(const zend_class_entry *ce, zif_handler rule)
{
    zend_function *method = NULL;
    if (ce) {
        ZEND_HASH_MAP_FOREACH_PTR((HashTable *)&ce->function_table, method)
        {
            php_scope_list_function(method, rule);
        }
        ZEND_HASH_FOREACH_END();
    }
}

void php_scope_list_module(const zend_module_entry *module, zif_handler rule,
                           bool (*is_exempt)(const zend_function_entry *entry))
{
    const HashTable *table = CG(function_table);
    const Bucket *end = table->arData + table->nNumUsed;
    const Bucket *next = end;
    for (const zend_function_entry *entry = module->functions; entry && entry->fname; entry++) {
        /* zend_register_functions() added them in this order, so few need a search. */
        bool is_next =
            next != end && !Z_ISUNDEF(next->val) && strcmp(ZSTR_VAL(next->key), entry->fname) == 0;
        const Bucket *found =
            is_next ? next
                    : (Bucket *)zend_hash_str_find(table, entry->fname, strlen(entry->fname));
        if (found && !(is_exempt && is_exempt(entry))) {
            php_scope_list_function(Z_FUNC(found->val), rule);
        }
        next = found ? found + 1 : next;
    }
}
