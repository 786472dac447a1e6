/* Request state: a global that each request of Scope\serve() has its own value of. */
#include "example.h"

ZEND_TLS zval tag; /* the global, as an extension that knows no requests would have it */

/* While its request is current, the state holds the value of whoever had the global before. */
static void swap_tag(void *state)
{
    zval parked = *(zval *)state;
    *(zval *)state = tag;
    tag = parked;
}

static void visit_tag(void *state, scope_visitor_t *visitor)
{
    visitor->value(visitor, state);
}

static void destroy_tag(void *state)
{
    zval_ptr_dtor(state);
}

void example_clear_tag(void)
{
    zval old = tag;
    ZVAL_UNDEF(&tag);
    zval_ptr_dtor(&old);
}

static void end_request(void *state)
{
    (void)state;
    example_clear_tag();
}

scope_status_t example_register_request_tag(void)
{
    static const php_scope_request_callbacks hooks = {
        .struct_size = sizeof(hooks),
        .size = sizeof(zval),
        .begin = swap_tag,
        .end = end_request,
        .park = swap_tag,
        .unpark = swap_tag,
        .visit = visit_tag,
        .destroy = destroy_tag,
    };
    scope_key_t key = 0;
    return example_scopes->register_request_state(&hooks, &key);
}

ZEND_FUNCTION(ScopeExample_request_tag)
{
    zval *value = NULL;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "|z!", &value) == FAILURE) {
        RETURN_THROWS();
    }
    if (value) {
        zval old = tag;
        ZVAL_COPY(&tag, value);
        zval_ptr_dtor(&old);
    }
    if (!Z_ISUNDEF(tag)) {
        RETURN_COPY(&tag);
    }
}
