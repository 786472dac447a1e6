/* Numbers each request, and logs what is called for it. */
#include "../../module.h"

#include "ext/scope/php_scope.h"

static const php_scope_api *api;
static scope_key_t key;
ZEND_TLS zend_long request_count;

static void say(const char *event, void *state)
{
    (void)printf("%s " ZEND_LONG_FMT "\n", event, *(zend_long *)state);
    (void)fflush(stdout);
}

static void begin(void *state)
{
    *(zend_long *)state += ++request_count;
    say("begin", state);
}

static void end(void *state)
{
    say("end", state);
}

static void destroy(void *state)
{
    say("destroy", state);
}

static const php_scope_request_callbacks hooks = {
    .struct_size = sizeof(hooks),
    .size = sizeof(zend_long),
    .begin = begin,
    .end = end,
    .destroy = destroy,
};

static ZEND_FUNCTION(request_number)
{
    (void)execute_data;
    const zend_long *number = api->request_state(key);
    if (number) {
        RETURN_LONG(*number);
    }
}

static ZEND_FUNCTION(register_hooks_late)
{
    (void)execute_data;
    scope_key_t late = 0;
    RETURN_STRING(api->status_message(api->register_request_state(&hooks, &late)));
}

static bool start(void)
{
    api = php_scope_find_api();
    return api && api->register_request_state(&hooks, &key) == SCOPE_OK;
}

/* clang-format off */
static const zend_function_entry functions[] = {
    ZEND_FE(request_number, any_arguments)
    ZEND_FE(register_hooks_late, any_arguments)
    ZEND_FE_END
};
/* clang-format on */

TEST_MODULE(request_hooks, functions, start(), ZEND_MOD_REQUIRED("scope"))
