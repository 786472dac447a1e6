/* Tick functions. A request runs those of boot until it registers or unregisters one, and from then
 * on only its own. */
#include "../request_state.h"

typedef struct ticks {
    zend_llist *functions;
    /* register_tick_function() adds the runner of `functions` here when it makes that list. */
    zend_llist runners;
} ticks;

static void copy(void *state, const void *origin)
{
    (void)origin;
    ticks *own = state;
    ticks theirs = *own;
    zend_llist_copy(&own->runners, &theirs.runners);
    if (theirs.functions) {
        own->functions = emalloc(sizeof(zend_llist));
        zend_llist_init(own->functions, theirs.functions->size, theirs.functions->dtor, false);
    }
}

static void destroy(void *state)
{
    ticks *own = state;
    zend_llist_destroy(&own->runners);
    if (own->functions) {
        zend_llist_destroy(own->functions);
        efree(own->functions);
    }
}

static const php_scope_request_state kind = {
    .size = sizeof(ticks),
    .copy = copy,
    .destroy = destroy,
};

#define SETTERS(X) X(register_tick_function, kind) X(unregister_tick_function, kind)
SETTERS(PHP_SCOPE_DEFINE_SETTER)

static void add_state(void)
{
    php_scope_add_request_state(&kind);
    PHP_SCOPE_MOVE(ticks, functions, BG(user_tick_functions));
    PHP_SCOPE_MOVE(ticks, runners, PG(tick_functions));
}

static bool wrap_setters(void)
{
    SETTERS(PHP_SCOPE_WRAP_SETTER)
    return true;
}

const php_scope_feature php_scope_ext_standard_ticks_feature = {
    .startup = wrap_setters,
    .first_use = add_state,
};
