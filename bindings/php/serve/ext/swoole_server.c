/* The callback that Swoole's HTTP server calls, which spares the usual request a PHP function. */
#include "../client/exchange.h"
#include "swoole_pipelining.h"
#include "swoole_response.h"

#include "zend_interfaces.h"

#include "swoole_server_arginfo.h"

/* In the order of the stub. */
enum { HANDLER, EXCHANGE, VARIABLES, SERVER };

static zend_string *cookie;

/* Where the engine found that property, as an instruction's run-time cache holds it. */
static PHP_SCOPE_PER_THREAD struct {
    void *slots[3];
} cookie_place;
#define cookie_place PHP_SCOPE_THREAD_COPY(cookie_place)

static bool has_parsed_cookies(zend_object *request)
{
    zval unused;
    return Z_TYPE_P(request->handlers->read_property(request, cookie, BP_VAR_IS, cookie_place.slots,
                                                     &unused)) != IS_NULL;
}

static bool is_set_up(const zval *properties)
{
    return Z_TYPE(properties[HANDLER]) == IS_OBJECT && Z_TYPE(properties[EXCHANGE]) == IS_STRING &&
           Z_TYPE(properties[VARIABLES]) == IS_ARRAY && Z_TYPE(properties[SERVER]) == IS_OBJECT;
}

static void answer(zend_execute_data *execute_data, zval *request, zval *response)
{
    zend_object *self = Z_OBJ_P(ZEND_THIS);
    const zval *own = self->properties_table;
    /* The first request loads the class, in answer(). */
    zend_class_entry *class =
        !has_parsed_cookies(Z_OBJ_P(request)) && is_set_up(own)
            ? zend_lookup_class_ex(Z_STR(own[EXCHANGE]), NULL, ZEND_FETCH_CLASS_NO_AUTOLOAD)
            : NULL;
    if (!class || class->parent != php_scope_native.ce) {
        zend_call_method_with_2_params(self, NULL, NULL, "answer", NULL, request, response);
        return;
    }
    php_scope_swoole_answer given = {.handler = Z_OBJ(own[HANDLER]),
                                     .variables = Z_ARR(own[VARIABLES]),
                                     .server = Z_OBJ(own[SERVER]),
                                     .request = Z_OBJ_P(request),
                                     .response = Z_OBJ_P(response)};
    GC_ADDREF(given.handler);
    php_scope_answer_swoole(execute_data, class, &given);
    OBJ_RELEASE(given.handler);
}

ZEND_METHOD(Scope_SwooleRequestCallback, __invoke)
{
    zval *request = NULL;
    zval *response = NULL;
    ZEND_PARSE_PARAMETERS_START(2, 2)
    Z_PARAM_OBJECT(request)
    Z_PARAM_OBJECT(response)
    ZEND_PARSE_PARAMETERS_END();

    php_scope_swoole_turn turn;
    php_scope_begin_swoole_turn(&turn, Z_OBJ_P(request), Z_OBJ_P(response));
    answer(execute_data, request, response);
    php_scope_end_swoole_turn(&turn);
}

static bool declare(void)
{
    cookie = zend_string_init_interned(ZEND_STRL("cookie"), true);
    register_class_Scope_SwooleRequestCallback();
    return true;
}

static void forget_place(void)
{
    memset(&cookie_place, 0, sizeof(cookie_place));
}

const php_scope_feature php_scope_swoole_server_feature = {
    .module = "swoole",
    .startup = declare,
    .post_deactivate = forget_place,
};
