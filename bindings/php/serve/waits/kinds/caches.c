/* php-redis and php-memcached, which install no headers. */
#include "../../../engine/private/memcached.h"
#include "kinds.h"

#include "zend_weakrefs.h"

static bool uses_this_persistently(php_scope_call_guard *guard)
{
    return php_scope_uses_arguments(guard) &&
           (!guard->connection || php_scope_uses_new_connection(guard, true));
}

/* Their constructors take options, and one of those is to be persistent. */
static bool uses_this_with_options(php_scope_call_guard *guard)
{
    return ZEND_CALL_NUM_ARGS(guard->frame) ? uses_this_persistently(guard)
                                            : php_scope_uses_arguments(guard);
}

typedef struct question {
    zend_object *object;
    const char *method;
    zval answer;
} question;

/* Past the guard and any subclass. An object that is not connected throws. */
static void ask(void *argument)
{
    question *asked = argument;
    const zend_function *listed =
        zend_hash_str_find_ptr(&php_scope_base_of(asked->object->ce)->function_table, asked->method,
                               strlen(asked->method));
    if (listed) {
        zend_function own = {.internal_function = listed->internal_function};
        own.internal_function.handler = php_scope_own_handler(listed);
        zend_execute_data *running = EG(current_execute_data);
        zend_execute_data bare;
        php_scope_enter_bare_frame(&bare);
        zend_call_known_instance_method(&own, asked->object, &asked->answer, 0, NULL);
        zend_clear_exception();
        EG(current_execute_data) = running;
    }
}

static void call_method(zend_object *object, const char *method)
{
    question asked = {.object = object, .method = method};
    int as_before = php_scope_ignore_errors();
    php_scope_despite_exception(ask, &asked);
    php_scope_heed_errors(as_before);
    zval_ptr_dtor(&asked.answer);
}

/* ---- Redis ---- */

#define OWNED_WHEN_MADE .is_primary = true, .is_owned_when_made = true
enum { REDIS, CLUSTER, SENTINEL, ARRAY };
static php_scope_known_class redis_classes[] = {
    [REDIS] = {.name = "redis", OWNED_WHEN_MADE},
    [CLUSTER] = {.name = "rediscluster", OWNED_WHEN_MADE},
    [SENTINEL] = {.name = "redissentinel", OWNED_WHEN_MADE},
    [ARRAY] = {.name = "redisarray", OWNED_WHEN_MADE},
    {0},
};

/* Those on which multi() or pipeline() was called, weakly. Only they are asked, since getMode()
 * connects an object that is not connected. */
ZEND_TLS HashTable *suspects;

static void note_suspect(php_scope_call_guard *guard, zval *result)
{
    (void)guard;
    if (Z_TYPE_P(result) == IS_OBJECT) {
        suspects = suspects ? suspects : zend_new_array(0);
        zend_weakrefs_hash_add(suspects, Z_OBJ_P(result), &EG(uninitialized_zval));
    }
}

static bool is_suspect(zend_object *object)
{
    return suspects && zend_hash_index_exists(suspects, zend_object_to_weakref_key(object));
}

void php_scope_forget_redis(void)
{
    if (suspects) {
        zend_array_destroy(suspects);
        suspects = NULL;
    }
}

static bool is_queueing(zend_object *object)
{
    if (!is_suspect(object)) {
        return false;
    }
    question asked = {.object = object, .method = "getmode"};
    php_scope_despite_exception(ask, &asked);
    if (Z_TYPE(asked.answer) == IS_LONG && Z_LVAL(asked.answer) != 0) { /* Redis::ATOMIC */
        return true;
    }
    zend_weakrefs_hash_del(suspects, object);
    return false;
}

static void discard(zend_object *object)
{
    /* A pipeline may have a transaction in it. */
    for (int depth = 0; depth < 2 && is_queueing(object); depth++) {
        call_method(object, "discard");
    }
}

/* Its destructor would throw, on finding a transaction and no connection. */
static void close_redis(zend_object *object)
{
    if (is_suspect(object)) {
        call_method(object, "close");
    }
}

static const php_scope_kind redis = {
    .classes = redis_classes,
    .is_in_transaction = is_queueing,
    .roll_back = discard,
    .close = close_redis,
};

#define REDIS_RULE .kind = &redis, .has_driver = true, .avoids_select = true
PHP_SCOPE_DEFINE_RULE(using_redis, REDIS_RULE, .uses = php_scope_uses_arguments)
PHP_SCOPE_DEFINE_RULE(queueing, REDIS_RULE, .uses = php_scope_uses_arguments, .after = note_suspect)
PHP_SCOPE_DEFINE_RULE(making_redis, REDIS_RULE, .uses = uses_this_with_options)
PHP_SCOPE_DEFINE_RULE(borrowing_redis, REDIS_RULE, .uses = uses_this_persistently)
/* Whoever drops it runs this, and nobody else can reach it any more. */
PHP_SCOPE_DEFINE_RULE(destructing, REDIS_RULE, .never_suspends = true)
/* It uses the connections of other objects, which it also hands out. */
PHP_SCOPE_DEFINE_RULE(using_array, REDIS_RULE, .uses = php_scope_uses_arguments,
                      .never_suspends = true)

bool php_scope_guard_redis(const zend_module_entry *module)
{
    (void)module;
    php_scope_learn_classes(&using_redis_rule);
    for (int i = REDIS; i < ARRAY; i++) {
        if (redis_classes[i].ce) {
            php_scope_list_names(redis_classes[i].ce, "__construct", making_redis);
            php_scope_list_names(redis_classes[i].ce, "__destruct", destructing);
            php_scope_list_names(redis_classes[i].ce, "multi pipeline", queueing);
            php_scope_list_names(redis_classes[i].ce, "pconnect popen", borrowing_redis);
            php_scope_list_methods(redis_classes[i].ce, using_redis);
        }
    }
    php_scope_list_methods(redis_classes[ARRAY].ce, using_array);
    return true;
}

/* ---- Memcached ---- */

static php_scope_known_class memcached_classes[] = {
    {.name = "memcached", OWNED_WHEN_MADE, .talks_when_freed = true},
    {0},
};

/* The next borrower of a persistent one would fail once, before libmemcached connects again. */
static void close_memcached(zend_object *object)
{
    call_method(object, "quit");
}

/* The objects of one pool share it, and the root may have one of them. */
static void *handle_of_memcached(zend_object *object)
{
    return ((engine_memcached *)php_scope_front_of(object))->connection;
}

static const php_scope_kind memcached = {
    .classes = memcached_classes,
    .handle_of = handle_of_memcached,
    .close = close_memcached,
};

#define MEMCACHED_RULE .kind = &memcached, .has_driver = true, .avoids_select = true
PHP_SCOPE_DEFINE_RULE(using_memcached, MEMCACHED_RULE, .uses = php_scope_uses_arguments)
PHP_SCOPE_DEFINE_RULE(making_memcached, MEMCACHED_RULE, .uses = uses_this_with_options,
                      .after = php_scope_after_opening)

bool php_scope_guard_memcached(const zend_module_entry *module)
{
    (void)module;
    php_scope_learn_classes(&using_memcached_rule);
    if (memcached_classes->ce) {
        php_scope_list_names(memcached_classes->ce, "__construct", making_memcached);
    }
    php_scope_list_methods(memcached_classes->ce, using_memcached);
    return true;
}
