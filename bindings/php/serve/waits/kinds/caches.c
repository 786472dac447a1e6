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

/* The php_scope_redis_state of each object that may have one, weakly. Only they are asked, since
 * getMode() connects an object that is not connected. */
static PHP_SCOPE_PER_THREAD HashTable *suspects;
#define suspects PHP_SCOPE_THREAD_COPY(suspects)

static zval *find_suspect(zend_object *object)
{
    return suspects ? zend_hash_index_find(suspects, zend_object_to_weakref_key(object)) : NULL;
}

static zval *make_suspect(zend_object *object)
{
    zval none;
    ZVAL_LONG(&none, 0);
    suspects = suspects ? suspects : zend_new_array(0);
    zval *known = find_suspect(object);
    return known ? known : zend_weakrefs_hash_add(suspects, object, &none);
}

static void follow(const php_scope_call_guard *guard, const zend_string *command,
                   bool has_arguments)
{
    zval *state = make_suspect(Z_OBJ(guard->frame->This));
    Z_LVAL_P(state) =
        php_scope_redis_after_command((php_scope_redis_state)Z_LVAL_P(state), ZSTR_VAL(command),
                                      ZSTR_LEN(command), has_arguments);
}

/* These methods have the names of their commands. */
static void follow_method(php_scope_call_guard *guard, zval *result)
{
    (void)result;
    follow(guard, guard->frame->func->common.function_name, false);
}

static void follow_raw_command(php_scope_call_guard *guard, zval *result)
{
    (void)result;
    const zval *command = php_scope_argument(guard, 1);
    if (Z_TYPE_P(command) == IS_STRING) {
        follow(guard, Z_STR_P(command), ZEND_CALL_NUM_ARGS(guard->frame) > 1);
    }
}

/* They return true only once the callback has unsubscribed. */
static void follow_subscription(php_scope_call_guard *guard, zval *result)
{
    if (Z_TYPE_P(result) != IS_TRUE) {
        follow_method(guard, result);
    }
}

/* The extension knows of its own pipeline. */
static void note_pipeline(php_scope_call_guard *guard, zval *result)
{
    (void)result;
    make_suspect(Z_OBJ(guard->frame->This));
}

static void note_closing(php_scope_call_guard *guard, zval *result)
{
    (void)result;
    zval *state = find_suspect(Z_OBJ(guard->frame->This));
    if (state) {
        Z_LVAL_P(state) = 0;
    }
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
    question asked = {.object = object, .method = "getmode"};
    php_scope_despite_exception(ask, &asked);
    return Z_TYPE(asked.answer) == IS_LONG && Z_LVAL(asked.answer) != 0; /* Redis::ATOMIC */
}

static bool is_in_transaction(zend_object *object)
{
    const zval *state = find_suspect(object);
    if (!state) {
        return false;
    }
    if (Z_LVAL_P(state) || is_queueing(object)) {
        return true;
    }
    zend_weakrefs_hash_del(suspects, object);
    return false;
}

/* Its destructor would throw, on finding a transaction and no connection. */
static void close_redis(zend_object *object)
{
    if (find_suspect(object)) {
        call_method(object, "close");
        Z_LVAL_P(make_suspect(object)) = 0;
    }
}

static void send_command(zend_object *object, const char *command)
{
    call_method(object, command);
    zval *state = make_suspect(object);
    Z_LVAL_P(state) = php_scope_redis_after_command((php_scope_redis_state)Z_LVAL_P(state), command,
                                                    strlen(command), false);
}

/* Only closing ends a subscription, or a MULTI that the extension knows nothing of. */
static void discard(zend_object *object)
{
    /* A pipeline may have a transaction in it. */
    for (int depth = 0; depth < 2 && is_queueing(object); depth++) {
        send_command(object, "discard");
    }
    if (is_in_transaction(object)) {
        send_command(object, "unwatch");
    }
    if (is_in_transaction(object)) {
        close_redis(object);
    }
}

static const php_scope_kind redis = {
    .classes = redis_classes,
    .is_in_transaction = is_in_transaction,
    .roll_back = discard,
    .close = close_redis,
};

#define REDIS_RULE .kind = &redis, .has_driver = true, .avoids_select = true
PHP_SCOPE_DEFINE_RULE(using_redis, REDIS_RULE, .uses = php_scope_uses_arguments)
#define FOLLOWED_BY(function) REDIS_RULE, .uses = php_scope_uses_arguments, .after = function
PHP_SCOPE_DEFINE_RULE(transacting, FOLLOWED_BY(follow_method))
PHP_SCOPE_DEFINE_RULE(commanding, FOLLOWED_BY(follow_raw_command))
PHP_SCOPE_DEFINE_RULE(subscribing, FOLLOWED_BY(follow_subscription))
PHP_SCOPE_DEFINE_RULE(pipelining, FOLLOWED_BY(note_pipeline))
PHP_SCOPE_DEFINE_RULE(closing_redis, FOLLOWED_BY(note_closing))
/* They write to their cursor after the wait, and take it for an integer still. */
PHP_SCOPE_DEFINE_RULE(scanning, REDIS_RULE, .uses = php_scope_uses_arguments,
                      .around = php_scope_call_with_own_references)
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
            php_scope_list_names(redis_classes[i].ce, "multi exec discard watch unwatch reset",
                                 transacting);
            php_scope_list_names(redis_classes[i].ce, "rawcommand", commanding);
            php_scope_list_names(redis_classes[i].ce, "subscribe psubscribe ssubscribe",
                                 subscribing);
            php_scope_list_names(redis_classes[i].ce, "scan hscan sscan zscan", scanning);
            php_scope_list_names(redis_classes[i].ce, "pipeline", pipelining);
            php_scope_list_names(redis_classes[i].ce, "close", closing_redis);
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
