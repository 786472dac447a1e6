/* A guard stands round each call of a function that may wait. Only a system call made directly
 * inside one can suspend. The records are here, and the files that work on them say the rest. */
#ifndef PHP_SCOPE_SERVE_WAITS_CALL_GUARD_H
#define PHP_SCOPE_SERVE_WAITS_CALL_GUARD_H

#include "../instance/instance.h"
#include "poller.h"

#pragma GCC visibility push(hidden)

typedef struct php_scope_call_guard php_scope_call_guard;

/* What is true of a group of functions. Every field is optional. */
typedef struct php_scope_rule {
    /* Names what the call uses, through uses.h. It is asked before the call, which false refuses,
     * and again when the call first lets others run. */
    bool (*uses)(php_scope_call_guard *guard);
    zif_handler around; /* is called in place of the function's own handler */
    void (*after)(php_scope_call_guard *guard, zval *result);
    const struct php_scope_kind *kind;

    bool has_driver;     /* the sockets that it meets belong to a library, not to PHP code */
    bool avoids_select;  /* so they can have numbers that select() could not take */
    bool only_watches;   /* it can be told that poll() failed, and no connection is the worse */
    bool opens;          /* it waits on streams that are no arguments of it */
    bool never_suspends; /* except to wait for its turn */
    bool only_sleeps;    /* it waits for nobody, so it need not be bounded */
} php_scope_rule;

struct php_scope_call_guard {
    const php_scope_rule *rule;
    zend_execute_data *frame;
    zval *result;                /* NULL once it is refused */
    php_scope_call_guard *outer; /* in the same fiber, when this call comes from a callback */
    php_scope_instance *instance;
    zend_object *object; /* that it uses although it is no argument */
    struct php_scope_connection *connection;
    struct php_scope_call_hold *hold; /* from when it first lets others run */
    struct php_scope_turn *obstacle;  /* why `uses` said no, unless it threw */
    php_scope_time gives_up_at;       /* from when it first blocks beside other requests */
    bool is_claiming;                 /* `uses` is being asked for the second time */
    bool must_block;
    bool is_aborted; /* every wait of it ends at once */
    bool uses_root;  /* a connection of the root's */
    bool may_change_transaction;
};

/* The innermost of the running fiber. */
extern PHP_SCOPE_PER_THREAD php_scope_call_guard *php_scope_current_guard_template;
#define php_scope_current_guard PHP_SCOPE_THREAD_COPY(php_scope_current_guard_template)
/* Whether this script has made an instance. Until then guards and hooks do nothing. */
extern PHP_SCOPE_PER_THREAD bool php_scope_guards_are_on_template;
#define php_scope_guards_are_on PHP_SCOPE_THREAD_COPY(php_scope_guards_are_on_template)

/* NULL if the running code is not the guarded function itself. */
static zend_always_inline php_scope_call_guard *php_scope_direct_guard(void)
{
    php_scope_call_guard *guard = php_scope_current_guard;
    return guard && guard->frame == EG(current_execute_data) ? guard : NULL;
}

#pragma GCC visibility pop

#endif
