#include "swoole_pipelining.h"

#include "../../engine/exceptions.h"
#include "../../engine/feature.h"
#include "../../engine/modules.h"
#include "../../state/swoole.h"

#include "zend_interfaces.h"

static zend_string *fd_name;

static PHP_SCOPE_PER_THREAD struct {
    HashTable latest;  /* each connection's last turn, until that ends */
    void *fd_place[3]; /* as an instruction's run-time cache holds it */
} turns;
#define turns PHP_SCOPE_THREAD_COPY(turns)

static bool must_wait_for(const php_scope_swoole_turn *earlier, zend_object *request)
{
    zval unused;
    zval is_unanswered = {0};
    if (!php_scope_is_in_coroutine() ||
        zend_is_true(
            zend_read_property(request->ce, request, ZEND_STRL("streamId"), true, &unused))) {
        return false;
    }
    /* A handler may go on after fastcgi_finish_request(). */
    zend_call_method_with_0_params(earlier->response, NULL, NULL, "iswritable", &is_unanswered);
    return Z_TYPE(is_unanswered) == IS_TRUE;
}

static void wait_for(php_scope_swoole_turn *earlier)
{
    zend_class_entry *coroutine = php_scope_find_class("swoole\\coroutine");
    zval id;
    zend_call_method_with_0_params(NULL, coroutine, NULL, "getcid", &id);
    earlier->next_coroutine = Z_LVAL(id);
    zend_call_method_with_0_params(NULL, coroutine, NULL, "yield", NULL);
}

void php_scope_begin_swoole_turn(php_scope_swoole_turn *turn, zend_object *request,
                                 zend_object *response)
{
    zval unused;
    const zval *fd =
        request->handlers->read_property(request, fd_name, BP_VAR_IS, turns.fd_place, &unused);
    *turn = (php_scope_swoole_turn){Z_TYPE_P(fd) == IS_LONG ? Z_LVAL_P(fd) : 0, response, 0};
    if (UNEXPECTED(!turns.latest.nTableSize)) {
        zend_hash_init(&turns.latest, 0, NULL, NULL, true);
        zend_hash_real_init_mixed(&turns.latest);
    }
    zval *latest = zend_hash_index_lookup(&turns.latest, turn->connection);
    php_scope_swoole_turn *earlier = Z_TYPE_P(latest) == IS_PTR ? Z_PTR_P(latest) : NULL;
    ZVAL_PTR(latest, turn);
    if (UNEXPECTED(earlier) && turn->connection && must_wait_for(earlier, request)) {
        wait_for(earlier);
    }
}

static void resume(void *id)
{
    zend_call_method_with_1_params(NULL, php_scope_find_class("swoole\\coroutine"), NULL, "resume",
                                   NULL, id);
}

void php_scope_end_swoole_turn(const php_scope_swoole_turn *turn)
{
    zval *latest = zend_hash_index_find(&turns.latest, turn->connection);
    if (latest && Z_PTR_P(latest) == turn) {
        zend_hash_del_bucket(&turns.latest, (Bucket *)latest);
    }
    if (UNEXPECTED(turn->next_coroutine)) {
        zval id;
        ZVAL_LONG(&id, turn->next_coroutine);
        php_scope_despite_exception(resume, &id);
    }
}

static bool intern_name(void)
{
    fd_name = zend_string_init_interned(ZEND_STRL("fd"), true);
    return true;
}

static void forget_turns(void)
{
    if (turns.latest.nTableSize) {
        zend_hash_destroy(&turns.latest);
    }
    memset(&turns, 0, sizeof(turns));
}

const php_scope_feature php_scope_swoole_pipelining_feature = {
    .module = "swoole",
    .startup = intern_name,
    .post_deactivate = forget_turns,
};
