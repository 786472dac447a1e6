/* With swoole.enable_fiber_mock, Swoole gives each coroutine a mock fiber context, and tells the
 * fiber observers of it (ext-src/swoole_coroutine.cc). Its reports need care:
 * - main_func() reports no first switch for an internal function, which a bound closure is.
 * - They take no account of Fibers, and EG(current_fiber_context) is left as it was.
 * - After a fatal error, bailout() reports a switch from a context that is already freed. */
#include "swoole.h"

#include "../engine/ini.h"
#include "../scope/fiber.h"
#include "../scope/vm_stack.h"

#include "zend_observer.h"

#define SETTING "swoole.enable_fiber_mock"

PHP_SCOPE_PER_THREAD bool php_scope_is_switching_coroutines_template;
PHP_SCOPE_PER_THREAD void (*php_scope_coroutine_hook_template)(void);

static ZEND_INI_MH((*swoole_on_modify));
static PHP_SCOPE_PER_THREAD php_scope_coroutine outside; /* and the head of the ring of all */
static PHP_SCOPE_PER_THREAD php_scope_coroutine *running;
#define outside PHP_SCOPE_THREAD_COPY(outside)
#define running PHP_SCOPE_THREAD_COPY(running)

php_scope_coroutine *php_scope_running_coroutine(void)
{
    return running;
}

bool php_scope_is_in_coroutine(void)
{
    return running && running != &outside;
}

/* As PHPCoroutine::fiber_context_init() leaves it. */
static bool is_mock(const zend_fiber_context *context)
{
    return (intptr_t)context->kind == -1;
}

/* ---- Following the reports ---- */

/* A coroutine gets its stack after it is announced. Call before another may run in its name. */
static void learn_stack(void)
{
    if (!running->first_page && !EG(active_fiber)) {
        running->first_page = php_scope_first_page();
    }
}

static void switch_to(php_scope_coroutine *to)
{
    if (to == running) {
        return;
    }
    zend_fiber_context *from = EG(current_fiber_context);
    learn_stack();
    running->innermost = from;
    running->active_fiber = EG(active_fiber);
    running = to;
    php_scope_is_switching_coroutines = true;
    php_scope_transfer_context(from, to->innermost);
    php_scope_is_switching_coroutines = false;
    php_scope_tell_observers(&php_scope_switch_hooks, from, to->innermost);
    EG(current_fiber_context) = to->innermost;
    EG(active_fiber) = to->active_fiber;
}

/* The coroutine starts at once. */
static void on_init(zend_fiber_context *context)
{
    if (!is_mock(context)) {
        php_scope_on_context_init(context);
        return;
    }
    if (php_scope_coroutine_hook) {
        php_scope_coroutine_hook();
    }
    php_scope_coroutine *coroutine = emalloc(sizeof(*coroutine));
    php_scope_clear(coroutine, sizeof(*coroutine));
    coroutine->previous = &outside;
    coroutine->next = outside.next;
    outside.next = coroutine->next->previous = coroutine;
    coroutine->innermost = context;
    context->status = ZEND_FIBER_STATUS_RUNNING;
    context->top_observed_frame = NULL;
    *php_scope_member_of_context(context) = &coroutine->foreign.member;
    php_scope_join(&coroutine->foreign.member, php_scope_current());
    switch_to(coroutine);
}

static void on_switch(zend_fiber_context *from, zend_fiber_context *to)
{
    const zend_fiber_context *main = EG(main_fiber_context);
    if ((to != main && !is_mock(to)) || (from != main && !is_mock(from))) {
        php_scope_on_context_switch(from, to);
        return;
    }
    switch_to(to == main ? &outside : *php_scope_member_of_context(to));
}

/* Swoole has reported the last switch, but is still on the coroutine's stacks. What runs as its
 * scope dies may wait, and so must count as part of it. */
static void end_in_own_name(zend_fiber_context *context, php_scope_coroutine *coroutine)
{
    php_scope_coroutine *origin = running;
    scope_member_t *member = &coroutine->foreign.member;
    scope_t *scope = scope_member_scope(member);
    php_scope_hold(scope);
    php_scope_leave(member);
    php_scope_join(member, php_scope_root());
    switch_to(coroutine);
    php_scope_release(scope);
    context->status = ZEND_FIBER_STATUS_DEAD;
    switch_to(origin);
}

static void on_destroy(zend_fiber_context *context)
{
    if (!is_mock(context)) {
        php_scope_on_context_destroy(context);
        return;
    }
    php_scope_coroutine *coroutine = *php_scope_member_of_context(context);
    const zend_object *owner = php_scope_owner(scope_member_scope(&coroutine->foreign.member));
    if (php_scope_switch_hooks.leaving || (owner && GC_REFCOUNT(owner) == 1)) {
        end_in_own_name(context, coroutine);
    } else {
        context->status = ZEND_FIBER_STATUS_DEAD;
        php_scope_tell_observers(&php_scope_switch_hooks, context, EG(current_fiber_context));
    }
    php_scope_leave(&coroutine->foreign.member);
    coroutine->previous->next = coroutine->next;
    coroutine->next->previous = coroutine->previous;
    efree(coroutine);
    /* The next coroutine may get the same page. */
    php_scope_checked_page = NULL;
}

/* ---- Where there are no reports ---- */

static const char *explain_stack(bool is_known)
{
    learn_stack();
    if (is_known &&
        (!is_mock(EG(current_fiber_context)) || running->first_page == php_scope_first_page())) {
        return NULL;
    }
    return zend_ini_parse_bool(php_scope_ini_entry(SETTING)->value)
               ? "it was created while " SETTING " was off, or not by Swoole"
               : SETTING " is off";
}

static bool is_any_waiting_in_scope(void)
{
    for (const php_scope_coroutine *one = outside.next; one != &outside; one = one->next) {
        if (one != running && (one->is_in_root_frame ||
                               php_scope_suspended_scope(one->innermost) != php_scope_root())) {
            return true;
        }
    }
    return false;
}

/* Swoole does not report it when a coroutine with no mock resumes one that has. */
static ZEND_INI_MH(guard_setting)
{
    if (stage == ZEND_INI_STAGE_RUNTIME && !zend_ini_parse_bool(new_value) &&
        is_any_waiting_in_scope()) {
        zend_error(E_WARNING, "Cannot turn " SETTING " off while a coroutine waits in a scope");
        return FAILURE;
    }
    if (stage == ZEND_INI_STAGE_RUNTIME) {
        learn_stack();
    }
    return swoole_on_modify(entry, new_value, mh_arg1, mh_arg2, mh_arg3, stage);
}

static void turn_reports_on(zend_ini_entry *entry)
{
    swoole_on_modify = entry->on_modify;
    entry->on_modify = guard_setting;
    if (!zend_get_configuration_directive(entry->name)) {
        entry->value = ZSTR_CHAR('1');
        swoole_on_modify(entry, entry->value, entry->mh_arg1, entry->mh_arg2, entry->mh_arg3,
                         ZEND_INI_STAGE_STARTUP);
    }
}

/* A Swoole without the setting is a runtime like any other. */
static bool follow_swoole(void)
{
    zend_ini_entry *entry = php_scope_ini_entry(SETTING);
    if (entry && entry->on_modify) {
        turn_reports_on(entry);
        php_scope_stack_hook = explain_stack;
        php_scope_observes_contexts = false;
        zend_observer_fiber_init_register(on_init);
        zend_observer_fiber_switch_register(on_switch);
        zend_observer_fiber_destroy_register(on_destroy);
    }
    return true;
}

static void start_outside(void)
{
    outside = (php_scope_coroutine){.previous = &outside, .next = &outside};
    outside.first_page = php_scope_first_page();
    running = &outside;
    php_scope_coroutine_hook = NULL;
}

const php_scope_feature php_scope_swoole_feature = {
    .module = "swoole",
    .startup = follow_swoole,
    .activate = start_outside,
};
