#include "leftovers.h"

#include "../../scope/cancel.h"
#include "../../scope/waiter.h"
#include "../cancel.h"
#include "../client/delivery.h"
#include "../sapi/sapi.h"

#include "zend_interfaces.h"

/* A loop that knows of a cancelled fiber wakes it on its next turn. After so long, none does. */
static const double seconds_for_the_loop = 0.1;
static const double seconds_to_unwind = 5;

/* ---- Finding them ---- */

static bool is_waiting_fiber(const zend_object *member)
{
    const zend_fiber *fiber = (const zend_fiber *)member;
    return member->ce == zend_ce_fiber && fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED &&
           !php_scope_is_collector(fiber);
}

/* One that has not started needs no unwinding: cancelled, it never runs its body. */
static bool is_waiting_generator(const zend_object *member)
{
    const zend_generator *generator = (const zend_generator *)member;
    return member->ce == zend_ce_generator && generator->execute_data &&
           (!Z_ISUNDEF(generator->value) || generator->node.parent);
}

static void list_members(scope_t *scope, bool (*accepts)(const zend_object *member), zval *list)
{
    for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
        zend_object *object = php_scope_object_of_member(member);
        if (object && accepts(object)) {
            GC_ADDREF(object);
            add_next_index_object(list, object);
        }
    }
}

/* Calls `action`, unless it is NULL, on those that are accepted. Returns how many there were. */
static uint32_t each_leftover(php_scope_request *request,
                              bool (*accepts)(const zend_object *member),
                              void (*action)(zend_object *member))
{
    zval scopes;
    zval members;
    zval *entry = NULL;
    array_init(&members);
    list_members(request->scope, accepts, &members);
    php_scope_list_inner_scopes(request->scope, request, &scopes);
    ZEND_HASH_FOREACH_VAL (Z_ARR(scopes), entry) {
        list_members(php_scope_of(Z_OBJ_P(entry)), accepts, &members);
    }
    ZEND_HASH_FOREACH_END();
    uint32_t count = zend_hash_num_elements(Z_ARR(members));
    ZEND_HASH_FOREACH_VAL (Z_ARR(members), entry) {
        if (action && !request->failure && accepts(Z_OBJ_P(entry))) {
            action(Z_OBJ_P(entry));
            php_scope_settle(request);
        }
    }
    ZEND_HASH_FOREACH_END();
    zval_ptr_dtor(&members);
    zval_ptr_dtor(&scopes);
    return count;
}

/* Members, callbacks and inner scopes all hold the request's scope, or are listed with it. */
static bool may_have_leftovers(php_scope_request *request)
{
    zval scopes;
    php_scope_list_inner_scopes(request->scope, request, &scopes);
    bool has_inner_scopes = zend_hash_num_elements(Z_ARR(scopes));
    zval_ptr_dtor(&scopes);
    return has_inner_scopes || GC_REFCOUNT(php_scope_owner(request->scope)) > 1;
}

/* ---- Unwinding them ---- */

static void continue_with(zend_object *member, const char *method)
{
    zend_call_method(member, NULL, NULL, method, strlen(method), NULL, 0, NULL, NULL);
    if (php_scope_is_throwing_cancelled() ||
        (EG(exception) && EG(exception)->ce == zend_ce_ClosedGeneratorException)) {
        OBJ_RELEASE(php_scope_take_exception());
    }
}

static void resume_if_untold(zend_object *member)
{
    const zend_fiber *fiber = (zend_fiber *)member;
    if (php_scope_is_due_cancelled(fiber) && !fiber->caller && !zend_fiber_switch_blocked()) {
        continue_with(member, "resume");
    }
}

static void step_generator(zend_object *member)
{
    if (!(((zend_generator *)member)->flags & ZEND_GENERATOR_CURRENTLY_RUNNING)) {
        continue_with(member, "next");
    }
}

/* A loop's own fiber is no member, but may be waiting inside a callback of the request. */
static bool is_entered_elsewhere(php_scope_request *request)
{
    return scope_entry_count(request->scope) > 1;
}

static bool have_fibers_ended(php_scope_request *request)
{
    return !each_leftover(request, is_waiting_fiber, NULL) && !is_entered_elsewhere(request);
}

static bool are_fibers_unwound(php_scope_wait *wait)
{
    if (wait->waited >= seconds_for_the_loop) {
        each_leftover(wait->subject, is_waiting_fiber, resume_if_untold);
    }
    return have_fibers_ended(wait->subject);
}

/* The client need not wait for any of this, and gets nothing that it prints. */
static void finish_response(php_scope_request *request)
{
    if (request->finish != PHP_SCOPE_FINISHED) {
        request->finish = PHP_SCOPE_FINISH_IS_DUE;
        php_scope_deliver_rest(request);
        php_scope_settle(request);
    }
}

static bool unwind_fibers(php_scope_request *request)
{
    if (have_fibers_ended(request)) {
        return true;
    }
    php_scope_wait wait = {are_fibers_unwound, request, .limit = seconds_to_unwind};
    return php_scope_may_wait() && php_scope_wait_for(&wait) == PHP_SCOPE_WAIT_OVER;
}

bool php_scope_unwind_leftovers(php_scope_request *request)
{
    if (EXPECTED(!may_have_leftovers(request))) {
        return true;
    }
    if (!have_fibers_ended(request) || each_leftover(request, is_waiting_generator, NULL)) {
        finish_response(request);
    }
    php_scope_cancel(request->scope, &EG(uninitialized_zval));
    php_scope_settle(request);
    /* Fibers first: they may be in the middle of iterating over the generators. */
    if (!unwind_fibers(request)) {
        return false;
    }
    each_leftover(request, is_waiting_generator, step_generator);
    return !each_leftover(request, is_waiting_generator, NULL) && have_fibers_ended(request);
}
